package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Contracts two operands at a time, always the pair that leaves the smallest array. Every operand
 * gets an axis for every label, with one element where it lacks that label.
 */
final class Einsum {
  /** Choosing the pairs takes the cube of their count. */
  private static final int MAX_OPERANDS = 64;

  private final List<Integer> labels;
  private final List<Integer> wanted;
  private final List<NdArray> operands = new ArrayList<>();

  private Einsum(Subscripts subscripts) {
    this.wanted = subscripts.result();
    this.labels =
        Stream.concat(wanted.stream(), subscripts.operands().stream().flatMap(List::stream))
            .distinct()
            .toList();
  }

  static NdArray of(String text, List<NdArray> arrays) {
    if (arrays.size() > MAX_OPERANDS) {
      throw Subscripts.error(text, "has more than " + MAX_OPERANDS + " operands");
    }
    Subscripts subscripts = Subscripts.parse(text, arrays);
    Einsum sum = new Einsum(subscripts);
    // Floats first, since two integer types may together need more than either does beside a float.
    ScalarType type =
        arrays.stream()
            .map(NdArray::type)
            .sorted(Comparator.comparing(ScalarType::isFloat).reversed())
            .reduce(Promotion::common)
            .orElseThrow();
    for (int i = 0; i < arrays.size(); i++) {
      sum.add(text, Elementwise.cast(arrays.get(i), type), subscripts.operands().get(i));
    }
    return sum.result();
  }

  private void add(String text, NdArray array, List<Integer> own) {
    NdArray x = array;
    List<Integer> axes = new ArrayList<>(own);
    for (int axis = axes.size() - 1; axis > 0; axis--) {
      int first = axes.indexOf(axes.get(axis));
      if (first < axis) {
        x = diagonal(text, x, first, axis);
        axes.remove(/* index */ axis);
      }
    }
    List<Affine.Move> moves = new ArrayList<>();
    List<Long> extents = new ArrayList<>();
    for (int label : labels) {
      int axis = axes.indexOf(label);
      moves.add(axis < 0 ? Affine.Move.NONE : new Affine.Move(axis, 1));
      extents.add(axis < 0 ? 1 : x.shape(axis));
    }
    NdArray aligned = Views.view(x, Affine.of(x.ndim(), moves), Shape.of(extents));
    for (NdArray earlier : operands) {
      for (int axis = 0; axis < labels.size(); axis++) {
        if (earlier.shape(axis) != aligned.shape(axis)
            && earlier.shape(axis) != 1
            && aligned.shape(axis) != 1) {
          int label = labels.get(axis);
          throw Subscripts.error(
              text,
              "gives '%s' the extents %d and %d"
                  .formatted(
                      label < 0 ? "..." : Character.toString(label),
                      earlier.shape(axis),
                      aligned.shape(axis)));
        }
      }
    }
    operands.add(aligned);
  }

  /** It takes the first axis's place. */
  private static NdArray diagonal(String text, NdArray x, int first, int second) {
    long length = x.shape(first);
    if (x.shape(second) != length) {
      throw Subscripts.error(text, "repeats a letter for unequal axes of shape " + x.extents());
    }
    NdArray square = x.moveaxis(second, -1).moveaxis(first, -2);
    List<Long> extents = square.extents().toList();
    extents.removeLast();
    extents.set(extents.size() - 1, length * length);
    NdArray flat = Views.reshape(square, Shape.of(extents));
    return Views.along(flat, flat.ndim() - 1, 0, length + 1, length).moveaxis(-1, first);
  }

  private NdArray result() {
    List<Integer> kept = IntStream.range(0, wanted.size()).boxed().toList();
    // A sum of no terms is zero, even where another factor is not finite.
    if (operands.stream().anyMatch(x -> x.size() == 0)) {
      Shape shape =
          operands.stream()
              .map(x -> x.extents().select(kept))
              .reduce((a, b) -> Objects.requireNonNull(a.broadcast(b)))
              .orElseThrow();
      return Creation.full(0, operands.getFirst().type(), shape);
    }
    for (int i = 0; i < operands.size(); i++) {
      NdArray one =
          Views.withRank(Scalars.exactly("einsum", 1, operands.get(i).type()), labels.size());
      List<Integer> own = summed(i, i);
      operands.set(i, own.isEmpty() ? operands.get(i) : contracted(operands.get(i), one, own));
    }
    while (operands.size() > 1) {
      int[] pair =
          IntStream.range(0, operands.size())
              .boxed()
              .flatMap(j -> IntStream.range(0, j).mapToObj(i -> new int[] {i, j}))
              .min(Comparator.comparingDouble(both -> left(both[0], both[1])))
              .orElseThrow();
      List<Integer> axes = summed(pair[0], pair[1]);
      operands.set(pair[0], contracted(operands.get(pair[0]), operands.remove(pair[1]), axes));
    }
    NdArray result = operands.getFirst();
    return Views.reshape(result, result.extents().select(kept));
  }

  /** The axes along which these two vary, and neither the result nor another operand does. */
  private List<Integer> summed(int first, int second) {
    return IntStream.range(wanted.size(), labels.size())
        .filter(
            axis -> operands.get(first).shape(axis) != 1 || operands.get(second).shape(axis) != 1)
        .filter(axis ->
            IntStream.range(0, operands.size())
                .allMatch(i -> i == first || i == second || operands.get(i).shape(axis) == 1))
        .boxed()
        .toList();
  }

  /** How many elements a pair leaves. */
  private double left(int first, int second) {
    List<Integer> summed = summed(first, second);
    return IntStream.range(0, labels.size())
        .filter(axis -> !summed.contains(axis))
        .mapToDouble(axis ->
            (double) Math.max(operands.get(first).shape(axis), operands.get(second).shape(axis)))
        .reduce(1, (a, b) -> a * b);
  }

  private static NdArray contracted(NdArray a, NdArray b, List<Integer> summed) {
    NdArray result = new Contraction(a, b, summed).result();
    List<Long> extents = result.extents().toList();
    summed.forEach(axis -> extents.add(axis, 1L));
    return Views.reshape(result, Shape.of(extents));
  }
}
