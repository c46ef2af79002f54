package dev.lockstep.p3l;

import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Reduced;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Sequential;
import dev.lockstep.scalar.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A reduce. An operator that is one of the array API's own becomes that reduction. Any other has no
 * known identity, and so combines one half of the elements with the other until one is left.
 */
final class Reducing {
  private Reducing() {}

  static void run(Interpreter interpreter, Activation own, Call call) {
    Definition operator = call.callee();
    List<NdArray> arrays = new ArrayList<>();
    for (Argument in : call.ins()) {
      arrays.add(own.get(in).astype(operator.ins().get(arrays.size()).type().dtype));
    }
    Primitive primitive =
        operator.construct() instanceof Sequential
            ? interpreter.bodyOf(operator).asPrimitive()
            : null;
    NdArray first = arrays.getFirst();
    int[] axes = axes(own, call, 0, Reduced.class).stream().mapToInt(axis -> axis).toArray();
    boolean isEmpty = Arrays.stream(axes).anyMatch(axis -> first.shape(axis) == 0);
    NdArray known = primitive == null ? null : builtIn(primitive, first, axes, isEmpty);
    if (known == null && isEmpty) {
      throw call.place()
          .error("there is nothing to reduce, and %s has no known identity", operator.name());
    }
    List<NdArray> results =
        known != null ? List.of(known) : byHalves(interpreter, own, call, arrays);
    for (int i = 0; i < results.size(); i++) {
      own.set(call, i, results.get(i).astype(operator.outs().get(i).type().dtype));
    }
  }

  private static @Nullable NdArray builtIn(
      Primitive primitive, NdArray x, int[] axes, boolean isEmpty) {
    return switch (primitive) {
      // A sum of ints wraps, which lets it be part of a product of int matrices.
      case ADD ->
          x.dtype() == DType.I32 ? x.reduce(Combiner.ofInts(0, Integer::sum), axes) : x.sum(axes);
      case MUL -> x.prod(axes);
      case MIN -> isEmpty ? null : x.min(axes);
      case MAX -> isEmpty ? null : x.max(axes);
      case OR -> x.dtype() == DType.BOOL ? x.any(axes) : null;
      case AND -> x.dtype() == DType.BOOL ? x.all(axes) : null;
      default -> null;
    };
  }

  private static List<Integer> axes(
      Activation own, Call call, int input, Class<? extends Index> kind) {
    List<Index> indices = ((Reference) call.ins().get(input)).indices();
    return IntStream.range(0, indices.size())
        .filter(axis -> kind.isInstance(indices.get(axis)))
        .mapToObj(axis -> own.processors.depth() + axis)
        .toList();
  }

  private static List<NdArray> byHalves(
      Interpreter interpreter, Activation own, Call call, List<NdArray> arrays) {
    Definition operator = call.callee();
    // The reduced axes go first, as one. To the operator it is that of a map.
    List<NdArray> parts = new ArrayList<>();
    for (NdArray array : arrays) {
      List<Integer> order = new ArrayList<>(axes(own, call, parts.size(), Reduced.class));
      int count = order.size();
      IntStream.range(0, array.ndim()).filter(axis -> !order.contains(axis)).forEach(order::add);
      NdArray moved =
          Processors.permuted(arrays.size() == 1 ? array : own.processors.spread(array), order);
      long[] shape = Arrays.copyOfRange(moved.shape(), count - 1, moved.ndim());
      shape[0] = Arrays.stream(moved.shape()).limit(count).reduce(1, (a, b) -> a * b);
      parts.add(moved.reshape(shape));
    }
    BinaryOperator<List<NdArray>> combine =
        (left, right) -> {
          NdArray first = left.getFirst();
          List<Long> extents =
              Arrays.stream(first.shape())
                  .limit(first.ndim() - operator.ins().getFirst().rank())
                  .boxed()
                  .toList();
          Processors each = new Processors(extents, own.processors.isTraced());
          return interpreter
              .call(operator, Stream.concat(left.stream(), right.stream()).toList(), each)
              .stream()
              .map(each::spread)
              .toList();
        };
    return halved(parts, combine).stream().map(part -> part.get(0)).toList();
  }

  private static List<NdArray> halved(List<NdArray> parts, BinaryOperator<List<NdArray>> combine) {
    long length = parts.getFirst().shape(0);
    if (length == 1) {
      return parts;
    }
    long half = length / 2;
    List<NdArray> even =
        halved(combine.apply(sliced(parts, 0, half), sliced(parts, half, 2 * half)), combine);
    return length % 2 == 0 ? even : combine.apply(even, sliced(parts, 2 * half, length));
  }

  private static List<NdArray> sliced(List<NdArray> parts, long from, long to) {
    return parts.stream().map(part -> part.get(Slice.range(from, to))).toList();
  }
}
