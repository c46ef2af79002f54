package dev.lockstep.cluster.spmd;

import dev.lockstep.cluster.layout.Box;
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
 * A local plan: a program on boxes of a processor's variables. Where its blocks lie is in the
 * inputs and not in the program, so that most processors share one.
 */
public final class Task {
  private record Write(Variable variable, Box box) {}

  private final List<Program.Step> steps = new ArrayList<>();
  private final List<Function<Processor, Object>> inputs = new ArrayList<>();
  private final List<Integer> outputs = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();

  /** Each of these adds a step, and gives its position. */
  public int add(Node node, Shape shape, ScalarType type, List<Integer> operands) {
    steps.add(new Program.Step(node, List.copyOf(operands), shape, type));
    return steps.size() - 1;
  }

  public int read(Variable variable, Box box) {
    return input(
        variable.type(),
        box.shape(),
        variable.type().range(),
        processor -> processor.read(variable, box).elements());
  }

  public int given(ScalarType type, Shape shape, Object elements) {
    return input(type, shape, type.range(), _ -> elements);
  }

  public int number(long value, Range range) {
    return input(ScalarType.I64, Shape.SCALAR, range, _ -> new long[] {value});
  }

  private int input(ScalarType type, Shape shape, Range range, Function<Processor, Object> source) {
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

  public int view(int step, Affine affine, Shape shape) {
    boolean isSame = shape.equals(shapeOf(step)) && affine.equals(Affine.identity(shape.rank()));
    return isSame ? step : add(new Node.View(affine), shape, typeOf(step), List.of(step));
  }

  /** One box of a step, in its own indices. */
  public int part(int step, Box box) {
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

  public void write(int step, Variable variable, Box box) {
    outputs.add(step);
    writes.add(new Write(variable, box));
  }

  /** Has it write these parts of a state. */
  public void write(List<Integer> parts, List<Variable> variables, Box box) {
    for (int i = 0; i < parts.size(); i++) {
      write(parts.get(i), variables.get(i), box);
    }
  }

  public Program program(List<Integer> wanted) {
    return new Program(steps, wanted);
  }

  Load load() {
    return Load.of(program(outputs));
  }

  /** Runs it now, and gives the elements of some steps. */
  public List<Object> evaluate(Processor processor, List<Integer> wanted) {
    Program program = new Program(steps, wanted);
    processor.count(new Load(Load.of(program).operations(), 0));
    return run(processor.engine().prepare(program), program, processor);
  }

  Work on(Engine engine) {
    if (outputs.isEmpty()) {
      return Work.of(Load.NONE, _ -> {});
    }
    Program program = new Program(steps, outputs);
    Executable executable = engine.prepare(program);
    Load load = load();
    return Work.of(
        load,
        processor -> {
          List<Object> results = run(executable, program, processor);
          for (int i = 0; i < writes.size(); i++) {
            processor.replace(
                writes.get(i).variable(), new Block(writes.get(i).box(), results.get(i)));
          }
          processor.count(load);
        });
  }

  private List<Object> run(Executable executable, Program program, Processor processor) {
    List<Storage> results =
        executable.run(
            inputs.stream()
                .map(input -> new HeapStorage(input.apply(processor)))
                .toArray(Storage[]::new));
    return IntStream.range(0, results.size())
        .mapToObj(i ->
            results
                .get(i)
                .onHeap(typeOf(program.outputs().get(i)), shapeOf(program.outputs().get(i))))
        .toList();
  }
}
