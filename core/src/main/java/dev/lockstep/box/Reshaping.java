package dev.lockstep.box;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A box of a reshaped array. The axes fall into groups with the same elements on both sides, and in
 * each group the box is within one run of those.
 */
final class Reshaping {
  private Reshaping() {}

  static Restriction of(int step, Shape from, Shape to, Box box) {
    Box read = Box.whole(from);
    List<Long> runs = new ArrayList<>();
    List<Long> origin = new ArrayList<>();
    List<Affine.Move> moves = new ArrayList<>(Collections.nCopies(to.rank(), Affine.Move.NONE));
    for (int source = from.rank() - 1, target = to.rank() - 1; source >= 0 && target >= 0; ) {
      int lastSource = source;
      int lastTarget = target;
      long size = from.extent(source--);
      for (long other = to.extent(target--); size != other; ) {
        if (size < other) {
          size *= from.extent(source--);
        } else {
          other *= to.extent(target--);
        }
      }
      long first = 0;
      long last = 0;
      long stride = 1;
      for (int axis = lastTarget; axis > target; stride *= to.extent(axis--)) {
        first += box.start(axis) * stride;
        last += (box.stop(axis) - 1) * stride;
        // The groups are found from the last, and so are numbered backwards for now.
        moves.set(axis, new Affine.Move(runs.size(), stride));
      }
      // An axis narrows the run for as long as those before it have come down to one index.
      for (int axis = source + 1;
          axis <= lastSource && (axis == source + 1 || read.extent(axis - 1) == 1);
          axis++) {
        stride /= from.extent(axis);
        read = read.with(axis, first / stride, last / stride + 1);
        size = read.extent(axis) * stride;
        last -= first - first % stride;
        first %= stride;
      }
      runs.add(size);
      origin.add(first);
    }
    if (runs.isEmpty()) {
      return new Restriction(
          List.of(new Restriction.Read(step, read)),
          (sketch, operands) -> sketch.reshape(operands.getFirst(), box.shape()));
    }
    moves.replaceAll(move -> new Affine.Move(runs.size() - 1 - move.axis(), move.distance()));
    boolean isExact = read.size() == box.size();
    return new Restriction(
        List.of(new Restriction.Read(step, read)),
        (sketch, operands) ->
            isExact
                ? sketch.reshape(operands.getFirst(), box.shape())
                : sketch.view(
                    sketch.reshape(operands.getFirst(), Shape.of(runs.reversed())),
                    new Affine(origin.reversed(), moves),
                    box.shape()));
  }
}
