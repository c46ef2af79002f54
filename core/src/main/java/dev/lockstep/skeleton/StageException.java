package dev.lockstep.skeleton;

import dev.lockstep.Complex;
import dev.lockstep.NdArray;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/** A skeleton failed on one of its inputs. The cause is what its stage threw. */
public final class StageException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_NAME = 200;

  private final long index;
  private final transient Object input;

  StageException(String stage, long index, Object input, Throwable cause) {
    super("%s failed on input %d (%s): %s".formatted(stage, index, name(input), cause), cause);
    this.index = index;
    this.input = input;
  }

  /** The input's place in the stream, from 0. */
  public long index() {
    return index;
  }

  /** As it entered the skeleton. */
  public Object input() {
    return input;
  }

  private static boolean isContainer(Object value) {
    return value instanceof Collection || value instanceof Map || value instanceof Complex;
  }

  /** Printing an array would compute it, which may be what failed. */
  private static String name(Object input) {
    String name =
        switch (input) {
          case NdArray array -> array.dtype() + " " + Arrays.toString(array.shape());
          case Object whole when isContainer(whole) ->
              Construct.partsOf(whole).stream()
                  .limit(4)
                  .map(part -> part == null || isContainer(part) ? "..." : name(part))
                  .collect(Collectors.joining(", "));
          default -> {
            try {
              yield input.toString();
            } catch (RuntimeException _) {
              yield input.getClass().getSimpleName();
            }
          }
        };
    return name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name;
  }
}
