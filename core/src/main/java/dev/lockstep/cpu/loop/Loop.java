package dev.lockstep.cpu.loop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Generated code that evaluates a formula over a strip of consecutive elements. Sizes, offsets and
 * scalars arrive in the frame, so they never need new code.
 */
public final class Loop {
  private final Pass pass;
  private final int slots;
  private final int foldLanes;
  private final Bank scratch;

  Loop(Segment whole, Vectorising vectorising) {
    this.slots = whole.slots();
    this.foldLanes = whole.foldLanes();
    Passes passes = new Passes(slots, vectorising);
    this.pass = passes.compile(whole);
    this.scratch = passes.scratch;
  }

  /** How many slots the caller may have to set. */
  public int slots() {
    return slots;
  }

  /** Whether its strips pass through scratch, and so may not exceed {@link Bank#STRIP}. */
  public boolean usesScratch() {
    return scratch.slots() > 0;
  }

  /** A frame for strips of up to {@code capacity} elements. */
  public Frame newFrame(int capacity, Faults faults) {
    Frame frame = new Frame(slots, scratch.slots(), foldLanes, faults);
    if (usesScratch()) {
      frame.setAll(slots, scratch.allocate(capacity), 0);
    }
    return frame;
  }

  public void run(Frame frame, int count) {
    pass.run(frame, count);
  }

  /** Which form is running for so many elements, and why. */
  public String status(long elements) {
    if (elements < TieredSegment.MIN_STRIP) {
      return "scalar, since it has too few elements for a vector";
    }
    List<String> statuses = new ArrayList<>();
    pass.describe(statuses);
    return statuses.size() == 1
        ? statuses.getFirst()
        : statuses.stream()
            .distinct()
            .map(status ->
                "%s (%d of %d loops)"
                    .formatted(status, Collections.frequency(statuses, status), statuses.size()))
            .collect(Collectors.joining("; "));
  }
}
