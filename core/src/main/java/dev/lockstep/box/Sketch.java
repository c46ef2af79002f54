package dev.lockstep.box;

import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.Affine;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A program that is built step by step, with where its inputs come from.
 *
 * @param <C> what the inputs are read through when it runs
 */
public class Sketch<C> {
  private final List<Program.Step> steps = new ArrayList<>();
  private final List<Function<C, Object>> inputs = new ArrayList<>();

  /** Each of these adds a step, and gives its position. */
  public int add(Node node, Shape shape, ScalarType type, List<Integer> operands) {
    steps.add(new Program.Step(node, List.copyOf(operands), shape, type));
    return steps.size() - 1;
  }

  public int given(ScalarType type, Shape shape, Object elements) {
    return input(type, shape, type.range(), _ -> elements);
  }

  int number(long value, Range range) {
    return input(ScalarType.I64, Shape.SCALAR, range, _ -> new long[] {value});
  }

  public int input(ScalarType type, Shape shape, Range range, Function<C, Object> source) {
    inputs.add(source);
    return add(new Node.Input(inputs.size() - 1, range), shape, type, List.of());
  }

  /** A step for each of the formula's results. */
  public List<Integer> map(Formula formula, Shape shape, List<Integer> operands) {
    List<Integer> some = operands.isEmpty() ? List.of(number(0, Range.ALL)) : operands;
    return IntStream.range(0, formula.results().size())
        .mapToObj(result ->
            add(new Node.Map(formula.only(result)), shape, formula.resultType(result), some))
        .toList();
  }

  int view(int step, Affine affine, Shape shape) {
    boolean isSame = shape.equals(shapeOf(step)) && affine.equals(Affine.identity(shape.rank()));
    return isSame ? step : add(new Node.View(affine), shape, typeOf(step), List.of(step));
  }

  /** One box of a step, in its own indices. */
  int part(int step, Box box) {
    List<Long> origin = IntStream.range(0, box.rank()).mapToObj(box::start).toList();
    return view(step, new Affine(origin, Affine.identity(box.rank()).moves()), box.shape());
  }

  public int broadcast(int step, Shape shape) {
    return shape.equals(shapeOf(step))
        ? step
        : view(step, Affine.broadcast(shapeOf(step), shape), shape);
  }

  public int reshape(int step, Shape shape) {
    return shape.equals(shapeOf(step))
        ? step
        : add(new Node.Reshape(), shape, typeOf(step), List.of(step));
  }

  public Shape shapeOf(int step) {
    return steps.get(step).shape();
  }

  public ScalarType typeOf(int step) {
    return steps.get(step).type();
  }

  public Program program(List<Integer> wanted) {
    return new Program(List.copyOf(steps), List.copyOf(wanted));
  }

  /** Gives the elements of some steps. */
  public List<Object> run(Engine engine, List<Integer> wanted, C context) {
    return run(engine.prepare(program(wanted)), wanted, context);
  }

  /** The same, with the plan for just those. */
  public List<Object> run(Executable executable, List<Integer> wanted, C context) {
    List<Storage> results = executable.run(inputs(context));
    return IntStream.range(0, results.size())
        .mapToObj(i -> results.get(i).onHeap(typeOf(wanted.get(i)), shapeOf(wanted.get(i))))
        .toList();
  }

  public Storage[] inputs(C context) {
    return inputs.stream()
        .map(input -> new HeapStorage(input.apply(context)))
        .toArray(Storage[]::new);
  }
}
