package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Problem;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's arguments for a loop: an array and an offset in each slot. Kernels see only Java
 * arrays, whose loads the JIT compiles steadily.
 */
public final class Frame {
  private static final int[] OBEY_GUARDS = new int[2 * Splitter.MAX_OPERATIONS];

  // Generated code reads these by name.
  final @Nullable Object[] arrays;
  final int[] offsets;

  /**
   * A vector form leaves at its n-th guard if "any lane is rare", as 0 or 1, exceeds the n-th of
   * these. Real work has zeros. A warm-up passes every guard with 1, whatever its data, and tries
   * each exit with -1, so that the JIT compiles all paths.
   */
  int[] exitThresholds = OBEY_GUARDS;

  /**
   * A fold's stride. The JIT would unroll a loop that stepped by a constant, and spill its state.
   */
  final int foldLanes;

  /** How many elements a packing loop has kept so far. */
  int packed;

  /** Elements since a call on this frame was last timed. */
  int untimed;

  private final int given;
  private final Faults faults;

  /**
   * After the {@code given} slots, which the caller sets, come those for the loop's own scratch.
   */
  Frame(int given, int scratch, int foldLanes, Faults faults) {
    this.arrays = new Object[given + scratch];
    this.offsets = new int[given + scratch];
    this.given = given;
    this.foldLanes = foldLanes;
    this.faults = faults;
  }

  @SuppressWarnings("ReferenceEquality")
  public void set(int slot, @Nullable Object array, int offset) {
    // Storing a reference costs a type check and a collector barrier, and it seldom changes.
    if (arrays[slot] != array) {
      arrays[slot] = array;
    }
    offsets[slot] = offset;
  }

  /** Moves each of the first slots on by its own distance. */
  public void advance(int[] distances) {
    for (int slot = 0; slot < distances.length; slot++) {
      offsets[slot] += distances[slot];
    }
  }

  /** Sets consecutive slots. */
  public void setAll(int firstSlot, Object[] bank, int offset) {
    for (int i = 0; i < bank.length; i++) {
      set(firstSlot + i, bank[i], offset);
    }
  }

  /** How many elements a packing loop kept. */
  public int packed() {
    return packed;
  }

  /** Forgets the caller's arrays. */
  public void clear() {
    Arrays.fill(arrays, 0, given, null);
  }

  Object array(Address address) {
    return Objects.requireNonNull(arrays[address.slot()]);
  }

  /** Ends an inner loop if the evaluation was cancelled, or also if it has already failed. */
  void poll(boolean evenForFaults) {
    faults.checkCancelled();
    if (evenForFaults) {
      faults.throwIfAny();
    }
  }

  /** Called by generated code, which keeps what an error left behind away from users' functions. */
  boolean hasFailed() {
    return faults.any;
  }

  /** Called by generated code. */
  void fail(Problem problem, String message, long position, long first, long second) {
    faults.report(problem, message, position, first, second);
  }
}
