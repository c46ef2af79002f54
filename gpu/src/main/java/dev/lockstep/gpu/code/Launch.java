package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import java.util.List;

/**
 * One run of a kernel over some groups of threads.
 *
 * @param buffers its arguments; if it has hazards, the {@link Hazard fault record} comes after them
 * @param numbers its last argument, whose first number is free for a ticket to that record
 */
@SuppressWarnings("ArrayRecordComponent")
public record Launch(
    String source, long groups, List<Buffer> buffers, long[] numbers, List<Hazard> hazards) {
  public boolean usesDoubles() {
    return source.contains("double");
  }
}
