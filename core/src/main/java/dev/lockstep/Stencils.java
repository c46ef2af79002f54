package dev.lockstep;

import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Applies a lambda to each window. The lifter runs the records here on symbols, with constants for
 * the window's extents, so that each {@code at} comes down to one operand.
 */
@SuppressWarnings("ArrayRecordComponent")
final class Stencils {
  /** Each element of the window is an operand of one formula. */
  private static final int MAX_ELEMENTS = 1024;

  private Stencils() {}

  record Side(int extent, int before, int stride) {
    int distance(int offset) {
      if (offset < -before || offset >= extent - before) {
        throw new IndexOutOfBoundsException(
            "offset %d is outside the window's %d to %d"
                .formatted(offset, -before, extent - 1 - before));
      }
      return offset * stride;
    }
  }

  record Box(int site, Side first, Side second, Side third) {
    int index(int i, int j, int k) {
      return site + first.distance(i) + second.distance(j) + third.distance(k);
    }
  }

  record Doubles(double[] values, Box box) implements Neighbours {
    @Override
    public double at(int i, int j, int k) {
      return values[box.index(i, j, k)];
    }
  }

  record Floats(float[] values, Box box) implements Neighbours.OfFloat {
    @Override
    public float at(int i, int j, int k) {
      return values[box.index(i, j, k)];
    }
  }

  record Ints(int[] values, Box box) implements Neighbours.OfInt {
    @Override
    public int at(int i, int j, int k) {
      return values[box.index(i, j, k)];
    }
  }

  record Longs(long[] values, Box box) implements Neighbours.OfLong {
    @Override
    public long at(int i, int j, int k) {
      return values[box.index(i, j, k)];
    }
  }

  static <F extends Serializable> NdArray map(
      Placement placement, NdArray x, ScalarType type, Class<F> kind, F lambda) {
    long count = placement.size().size();
    if (count > MAX_ELEMENTS) {
      throw Errors.argument(
          "window",
          "a lambda takes at most %d elements, not size %s; use a reduction or correlate"
              .formatted(MAX_ELEMENTS, placement.size()));
    }
    Method method = Mapping.methodOf(kind);
    Form element = new Form.Scalar(type);
    Form neighbours =
        new Form.Tuple(
            method.getParameterTypes()[0].getPermittedSubclasses()[0],
            List.of(
                Form.array(type.primitive().arrayType(), (int) count, element), box(placement)));
    NdArray padded = Mapping.widened("window", placement.padded(x), type);
    List<NdArray> taps = placement.taps(padded);
    return Mapping.apply("window", lambda, new Contract(method, List.of(neighbours), element), taps)
        .getFirst();
  }

  private static Form box(Placement placement) {
    long[] strides = placement.size().strides();
    long site =
        IntStream.range(0, strides.length)
            .mapToLong(axis -> placement.before(axis) * strides[axis])
            .sum();
    List<Form> parts = constants(site);
    for (int axis = 0; axis < 3; axis++) {
      parts.add(
          new Form.Tuple(
              Side.class,
              axis < strides.length
                  ? constants(placement.size().extent(axis), placement.before(axis), strides[axis])
                  : constants(1, 0, 0)));
    }
    return new Form.Tuple(Box.class, parts);
  }

  private static List<Form> constants(long... values) {
    List<Form> forms = new ArrayList<>();
    Arrays.stream(values).forEach(value -> forms.add(new Form.Constant((int) value)));
    return forms;
  }
}
