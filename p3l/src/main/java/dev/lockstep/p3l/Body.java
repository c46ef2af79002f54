package dev.lockstep.p3l;

import dev.lockstep.DType;
import dev.lockstep.Lambda;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import dev.lockstep.lift.Lifted;
import dev.lockstep.lift.Lifter;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Throwing;
import dev.lockstep.skeleton.Skeleton;
import dev.lockstep.skeleton.StageException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sequential module, as a lambda from one record to another. */
final class Body {
  /** The most elements of an array that a lifted lambda can make. */
  private static final int MAX_LIFTED_OUTPUT = 256;

  /** A lone call that reads more than this is quicker as plain Java. */
  private static final int LONG_INPUT = 1024;

  private static final int SHARES = 64;

  private final Definition module;
  private final Class<Record> in;
  private final Class<?> out;
  private final boolean isEager;
  private final Lambda.RecordToRecord<Record, Record> lambda;

  @SuppressWarnings("unchecked") // JavaSource writes the three to fit.
  Body(Definition module, Class<?> in, Class<?> out, Object lambda) {
    this.module = module;
    this.in = (Class<Record>) in;
    this.out = out;
    this.lambda = (Lambda.RecordToRecord<Record, Record>) lambda;
    this.isEager = hasLongOutputs() || isOpaqueOnLongInputs();
  }

  /** Whether it cannot be part of a graph, and so is called at once. */
  boolean isEager() {
    return isEager;
  }

  /** A graph would copy a long input for each call of such a lambda. */
  private boolean isOpaqueOnLongInputs() {
    if (module.ins().stream()
            .flatMap(each -> each.extents(module.sizes()).stream())
            .allMatch(Size::isConstant)
        || module.outs().stream().anyMatch(each -> each.rank() > 0)) {
      return false;
    }
    List<Form> forms =
        Stream.of(in.getRecordComponents())
            .map(RecordComponent::getType)
            .map(type ->
                type.isArray()
                    ? new Form.Table(type, type.getName().lastIndexOf('[') + 1)
                    : Form.of(type))
            .toList();
    return lifted(new Form.Tuple(in, forms)).isOpaque();
  }

  private Lifted lifted(Form argument) {
    return Lifter.lift(
        lambda,
        new Contract(Lambda.RecordToRecord.class.getMethods()[0], List.of(argument), Form.of(out)));
  }

  private boolean hasLongOutputs() {
    for (Declaration each : module.outs()) {
      List<Size> extents = each.extents(module.sizes());
      double count = extents.stream().mapToDouble(Size::constant).reduce(1, (a, b) -> a * b);
      if (!extents.stream().allMatch(Size::isConstant) || count > MAX_LIFTED_OUTPUT || count == 0) {
        return true;
      }
    }
    return false;
  }

  List<NdArray> apply(List<NdArray> given, Map<String, Size> sizes, Processors processors) {
    List<NdArray> arrays =
        new ArrayList<>(
            given.isEmpty() ? List.of(processors.shared(Lockstep.zeros(DType.BOOL))) : given);
    JavaSource.innerSizes(module)
        .forEach(name ->
            arrays.add(
                Lockstep.full(DType.I32, Objects.requireNonNull(sizes.get(name)).constant())));
    boolean isLone =
        processors.equals(Processors.ONE) && given.stream().anyMatch(x -> x.size() > LONG_INPUT);
    List<NdArray> results =
        isLone || isEager
            ? called(given, sizes, processors)
            : Lockstep.mapRecords(in, arrays, blank(sizes), lambda);
    return IntStream.range(0, results.size())
        .mapToObj(i -> results.get(i).astype(module.outs().get(i).type().dtype))
        .toList();
  }

  /** The one operation that it is on its two scalars, if any. */
  @Nullable Primitive asPrimitive() {
    if (module.ins().size() != 2 || module.outs().getFirst().rank() > 0) {
      return null;
    }
    Lifted lifted = lifted(Form.of(in));
    if (module.outs().getFirst().type() != Type.BOOL || !lifted.parameters().isEmpty()) {
      return lifted.formula().asPrimitive();
    }
    // Bools have many spellings, and only four cases.
    List<Object> table =
        IntStream.range(0, 4)
            .mapToObj(bits ->
                Form.componentsOf(lambda.apply(made(in, bits / 2 == 1, bits % 2 == 1))).getFirst())
            .toList();
    return table.equals(List.of(false, true, true, true))
        ? Primitive.OR
        : table.equals(List.of(false, false, false, true)) ? Primitive.AND : null;
  }

  private Record blank(Map<String, Size> sizes) {
    return made(
        out,
        module.outs().stream()
            .map(each ->
                each.rank() == 0
                    ? Array.get(Array.newInstance(each.type().java, 1), 0)
                    : Array.newInstance(
                        each.type().java,
                        Arrays.stream(each.shape(sizes)).mapToInt(Math::toIntExact).toArray()))
            .toArray());
  }

  /**
   * As plain Java, once for each virtual processor. Those that get the same array share one copy.
   */
  private List<NdArray> called(
      List<NdArray> given, Map<String, Size> sizes, Processors processors) {
    int count = Math.toIntExact(Lockstep.zeros(processors.shape()).size());
    List<IntFunction<Object>> arguments = new ArrayList<>();
    given.forEach(x -> arguments.add(argument(arguments.size(), x, sizes, processors)));
    JavaSource.innerSizes(module)
        .forEach(
            name -> arguments.add(_ -> (int) Objects.requireNonNull(sizes.get(name)).constant()));
    List<long[]> shapes = module.outs().stream().map(each -> each.shape(sizes)).toList();
    List<Object> results = new ArrayList<>();
    for (int i = 0; i < shapes.size(); i++) {
      results.add(
          Array.newInstance(
              module.outs().get(i).type().java,
              Math.toIntExact(Lockstep.zeros(processors.shape(shapes.get(i))).size())));
    }
    IntConsumer call =
        processor -> {
          List<Object> parts =
              Form.componentsOf(
                  lambda.apply(
                      made(in, arguments.stream().map(each -> each.apply(processor)).toArray())));
          for (int i = 0; i < parts.size(); i++) {
            store(parts.get(i), module.outs().get(i), shapes.get(i), 0, results.get(i), processor);
          }
        };
    inShares(count, call);
    return IntStream.range(0, shapes.size())
        .mapToObj(i -> Lockstep.wrap(results.get(i)).reshape(processors.shape(shapes.get(i))))
        .toList();
  }

  private static void inShares(int count, IntConsumer call) {
    if (count == 1) {
      call.accept(0);
      return;
    }
    Skeleton<Integer, Integer> share =
        Skeleton.seq(number -> {
          IntStream.range(
                  (int) ((long) count * number / SHARES), (int) (count * (number + 1L) / SHARES))
              .forEach(call);
          return number;
        });
    try {
      Skeleton.farm(share).run(IntStream.range(0, SHARES).boxed(), _ -> {});
    } catch (StageException e) {
      throw Throwing.asItself(Objects.requireNonNull(e.getCause()));
    }
  }

  private IntFunction<Object> argument(
      int index, NdArray x, Map<String, Size> sizes, Processors processors) {
    Declaration declared = module.ins().get(index);
    Object flat =
        x.astype(declared.type().held())
            .into(Array.newInstance(declared.type().java, Math.toIntExact(x.size())));
    long[] outer = Arrays.copyOf(x.shape(), processors.depth());
    int[] numbers =
        processors
            .spread(Lockstep.arange(Lockstep.zeros(outer).size()).reshape(outer))
            .astype(DType.I32)
            .toIntArray();
    List<Integer> extents =
        Arrays.stream(declared.shape(sizes)).mapToObj(Math::toIntExact).toList();
    Form.Table table = new Form.Table(in.getRecordComponents()[index].getType(), declared.rank());
    IntFunction<Object> copies =
        number ->
            declared.rank() == 0 ? Array.get(flat, number) : table.copy(flat, number, extents);
    int distinct = (int) Lockstep.zeros(outer).size();
    if (distinct == numbers.length) {
      return copies;
    }
    List<Object> shared = IntStream.range(0, distinct).mapToObj(copies).toList();
    return processor -> shared.get(numbers[processor]);
  }

  /** A body may replace an output, and so give it another length. */
  private static void store(
      @Nullable Object value, Declaration declared, long[] shape, int axis, Object flat, int row) {
    if (value == null || (axis < shape.length && Array.getLength(value) != shape[axis])) {
      throw declared
          .name()
          .place()
          .error("the body left %s without its shape %s", declared.name(), Arrays.toString(shape));
    }
    if (shape.length == 0) {
      Array.set(flat, row, value);
    } else if (axis == shape.length - 1) {
      System.arraycopy(value, 0, flat, row * (int) shape[axis], (int) shape[axis]);
    } else {
      for (int i = 0; i < shape[axis]; i++) {
        store(((Object[]) value)[i], declared, shape, axis + 1, flat, row * (int) shape[axis] + i);
      }
    }
  }

  private static Record made(Class<?> type, Object... components) {
    try {
      Constructor<?> canonical = type.getConstructors()[0];
      return (Record) canonical.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("JavaSource writes public records that check nothing", e);
    }
  }
}
