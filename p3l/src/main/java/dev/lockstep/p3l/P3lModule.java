package dev.lockstep.p3l;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.skeleton.Skeleton;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One module of a program. It is safe to share between threads. */
public final class P3lModule {
  /**
   * An input or an output.
   *
   * @param text as in {@code byte a[n][m]}
   */
  public record Parameter(String name, DType type, int rank, String text) {}

  /** What becomes of an input's results. */
  @FunctionalInterface
  public interface Finish<I, O> {
    O apply(I input, List<NdArray> outputs) throws Exception;
  }

  private final Interpreter interpreter;
  private final Definition definition;
  private final UnaryOperator<List<NdArray>> entry;

  /** Those of the last inputs that fitted, which the next are likely to have too. */
  private final AtomicReference<long[][]> fitting = new AtomicReference<>(new long[0][]);

  P3lModule(Interpreter interpreter, Definition definition) {
    this.interpreter = interpreter;
    this.definition = definition;
    this.entry = interpreter.entry(definition);
  }

  public String name() {
    return definition.name().text();
  }

  public List<Parameter> inputs() {
    return definition.ins().stream().map(this::parameter).toList();
  }

  public List<Parameter> outputs() {
    return definition.outs().stream().map(this::parameter).toList();
  }

  private Parameter parameter(Declaration each) {
    String sizes =
        each.extents(definition.sizes()).stream()
            .map(size -> "[" + size + "]")
            .collect(Collectors.joining());
    return new Parameter(
        each.name().text(),
        each.type().dtype,
        each.rank(),
        each.type() + " " + each.name() + sizes);
  }

  /**
   * Its outputs, which are lazy arrays like any others. An input of another type is converted if
   * that keeps its values, or if the declared type is a float, which may round them.
   *
   * @throws P3lException at an input's declaration, if the array does not fit it
   */
  public List<NdArray> apply(NdArray... inputs) {
    return entry.apply(checked(List.of(inputs)));
  }

  /** For a stream, whose farms and pipes then work on several inputs at once. */
  public Skeleton<List<NdArray>, List<NdArray>> skeleton() {
    return skeleton(inputs -> inputs, (_, outputs) -> outputs);
  }

  /** The same, between a farm that reads each input and one that writes its results. */
  public <I, O> Skeleton<I, O> skeleton(Skeleton.Work<I, List<NdArray>> read, Finish<I, O> write) {
    return Streaming.of(interpreter, definition, input -> checked(read.apply(input)), write);
  }

  private List<NdArray> checked(List<NdArray> given) {
    List<Declaration> ins = definition.ins();
    if (given.size() != ins.size()) {
      throw definition
          .name()
          .place()
          .error("%s takes %d inputs, not %d", name(), ins.size(), given.size());
    }
    long[][] shapes = given.stream().map(NdArray::shape).toArray(long[][]::new);
    if (!Arrays.deepEquals(shapes, fitting.get())) {
      checkShapes(given);
      fitting.set(shapes);
    }
    return IntStream.range(0, ins.size()).mapToObj(i -> converted(i, given.get(i))).toList();
  }

  private void checkShapes(List<NdArray> given) {
    List<Declaration> ins = definition.ins();
    for (int i = 0; i < ins.size(); i++) {
      if (given.get(i).ndim() != ins.get(i).rank()) {
        throw misfit(i, given.get(i), "");
      }
    }
    Map<String, Size> sizes = definition.sizesOf(given);
    for (int i = 0; i < ins.size(); i++) {
      if (!Arrays.equals(given.get(i).shape(), ins.get(i).shape(sizes))) {
        throw misfit(
            i,
            given.get(i),
            sizes.isEmpty() ? "" : ", where " + sizes.toString().replaceAll("[{}]", ""));
      }
    }
  }

  private NdArray converted(int index, NdArray x) {
    Type type = definition.ins().get(index).type();
    NdArray cast = x.astype(type.dtype);
    boolean widens =
        Stream.of(Type.values()).anyMatch(own -> own.dtype == x.dtype() && own.widensTo(type));
    if (!widens && !type.dtype.isFloat() && cast.ne(x).any().getBoolean()) {
      throw misfit(index, x, ", with the value " + x.flatten().get(cast.ne(x).argmax().getLong()));
    }
    return cast;
  }

  private P3lException misfit(int index, NdArray x, String more) {
    Declaration in = definition.ins().get(index);
    return in.name()
        .place()
        .error(
            "%s cannot be %s %s%s",
            parameter(in).text(), x.dtype(), Arrays.toString(x.shape()), more);
  }
}
