package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the part of each piece that falls in a range of the results. */
final class ElementwiseTemplate implements Template {
  private final Kernel.Elementwise kernel;
  private final List<PieceTemplate> pieces = new ArrayList<>();

  /** The one piece that goes first, since it writes over its neighbours; if there is one. */
  private @Nullable JoinedRows joined;

  private int inside = -1;

  /** The greatest offset that each piece or any before it writes. */
  private final long[] reached;

  /** The least offset that each piece or any after it writes. */
  private final long[] remaining;

  ElementwiseTemplate(Kernel.Elementwise kernel, Loops loops) {
    this.kernel = kernel;
    int count = kernel.pieces().size();
    this.reached = new long[count];
    this.remaining = new long[count];
    for (int i = 0; i < count; i++) {
      Layout place = kernel.pieces().get(i).place();
      JoinedRows own = JoinedRows.of(kernel, kernel.pieces().get(i), loops);
      if (own != null) {
        joined = own;
        inside = i;
      }
      pieces.add(
          own != null
              ? own.template()
              : new PieceTemplate(kernel.pieces().get(i), kernel.results(), loops));
      reached[i] = Math.max(i == 0 ? 0 : reached[i - 1], place.offsetAt(place.shape().size() - 1));
    }
    for (int i = count - 1; i >= 0; i--) {
      remaining[i] =
          Math.min(
              i == count - 1 ? Long.MAX_VALUE : remaining[i + 1],
              kernel.pieces().get(i).place().start());
    }
  }

  @Override
  public Runner newRunner(Memory memory) {
    if (kernel.isWhole()) {
      return pieces.getFirst().newRunner(memory);
    }
    List<Runner> runners = new ArrayList<>();
    for (PieceTemplate piece : pieces) {
      runners.add(
          joined != null && runners.size() == inside
              ? joined.newRunner(memory)
              : piece.newRunner(memory));
    }
    return new Runner() {
      @Override
      public void compute(long from, long to) {
        if (inside >= 0) {
          compute(inside, from, to);
        }
        for (int i = firstReaching(from); i < remaining.length && remaining[i] < to; i++) {
          if (i != inside) {
            compute(i, from, to);
          }
        }
      }

      private void compute(int piece, long from, long to) {
        Layout place = kernel.pieces().get(piece).place();
        runners.get(piece).compute(place.countBelow(from), place.countBelow(to));
      }

      @Override
      public void release() {
        runners.forEach(Runner::release);
      }
    };
  }

  @Override
  public @Nullable SingleCall asSingleCall() {
    return kernel.isWhole() ? pieces.getFirst().asSingleCall() : null;
  }

  /** So the inside of a padded array is never copied. */
  @Override
  public boolean canBorrow(Range positions) {
    int only = firstReaching(positions.min());
    boolean alone = only + 1 == remaining.length || remaining[only + 1] > positions.max();
    return alone && pieces.get(only).isOneRun();
  }

  @Override
  public void borrow(Range positions, Memory memory) {
    pieces.get(firstReaching(positions.min())).borrow(memory);
  }

  /** By bisection, so that a stack of many arrays does not visit them all for each tile. */
  private int firstReaching(long offset) {
    int found = Arrays.binarySearch(reached, offset);
    while (found > 0 && reached[found - 1] == offset) {
      found--;
    }
    return found >= 0 ? found : -found - 1;
  }

  @Override
  public List<String> notes() {
    // A sliver at the edge says nothing about the kernel's speed.
    long largest = pieces.stream().mapToLong(PieceTemplate::size).max().orElseThrow();
    return pieces.stream()
        .filter(piece -> piece.size() >= largest / 16)
        .map(PieceTemplate::note)
        .distinct()
        .toList();
  }
}
