package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** The area, centroid and bounding box of each label, as scatters of its runs. */
final class Measuring {
  private Measuring() {}

  static Measurements of(NdArray given) {
    Labelling.requireGrid("measure", given);
    NdArray labels = (given.type() == ScalarType.BOOL ? given.astype(DType.U8) : given).eval();
    long least = labels.size() == 0 ? 0 : labels.min().getLong();
    if (least < 0) {
      throw Errors.argument("measure", "the label " + least + " is negative");
    }
    long count = labels.size() == 0 ? 0 : labels.max().getLong();
    if (count >= HeapStorage.MAX_LENGTH / Labelling.MAX_RANK) {
      throw Errors.argument(
          "measure", "the label " + count + " is too high for a row to be kept for each");
    }
    Runs runs = Runs.of(labels);
    NdArray area = runs.total(runs.length(), 0, Combiner.SUM, count);
    List<NdArray> sums = new ArrayList<>();
    List<NdArray> starts = new ArrayList<>();
    List<NdArray> stops = new ArrayList<>();
    for (int axis = 0; axis < labels.ndim(); axis++) {
      NdArray start =
          runs.first()
              .floorDiv(Math.max(1, labels.extents().strides()[axis]))
              .rem(Math.max(1, labels.shape(axis)));
      NdArray stop = axis == labels.ndim() - 1 ? start.plus(runs.length()) : start.plus(1);
      sums.add(runs.total(start.plus(stop).minus(1).times(runs.length()), 0, Combiner.SUM, count));
      starts.add(
          Lockstep.where(area.gt(0), runs.total(start, Long.MAX_VALUE, Combiner.MIN, count), 0));
      stops.add(runs.total(stop, 0, Combiner.MAX, count));
    }
    return new Measurements(
        area,
        Lockstep.stack(sums, 1).div(area.times(2).expandDims(1)),
        Lockstep.stack(starts, 1),
        Lockstep.stack(stops, 1));
  }

  /** The runs of one label along the last axis, of which there are far fewer than elements. */
  private record Runs(NdArray first, NdArray length, NdArray label) {
    static Runs of(NdArray labels) {
      long[] back = new long[labels.ndim()];
      back[back.length - 1] = -1;
      NdArray first =
          labels.size() == 0
              ? Lockstep.zeros(DType.I64, 0)
              : Labelling.continues(labels, back).not().flatnonzero().eval();
      NdArray next = first.shift(-1, 0, Border.constant(labels.size()));
      return new Runs(first, next.minus(first), labels.flatten().take(first).eval());
    }

    NdArray total(NdArray values, long identity, Combiner combiner, long count) {
      return Lockstep.full(DType.I64, identity, count + 1)
          .scatter(label, values, combiner)
          .get("1:");
    }
  }
}
