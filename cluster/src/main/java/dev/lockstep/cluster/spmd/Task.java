package dev.lockstep.cluster.spmd;

import dev.lockstep.box.Box;
import dev.lockstep.box.Sketch;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.graph.Program;
import java.util.ArrayList;
import java.util.List;

/**
 * A local plan: a program on boxes of a processor's variables. Where its blocks lie is in the
 * inputs and not in the program, so that most processors share one.
 */
public final class Task extends Sketch<Processor> {
  private record Write(Variable variable, Box box) {}

  private final List<Integer> outputs = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();

  public int read(Variable variable, Box box) {
    return input(
        variable.type(),
        box.shape(),
        variable.type().range(),
        processor -> processor.read(variable, box).elements());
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

  Load load() {
    return Load.of(program(outputs));
  }

  /** Runs it now, and gives the elements of some steps. */
  public List<Object> evaluate(Processor processor, List<Integer> wanted) {
    Program program = program(wanted);
    processor.count(new Load(Load.of(program).operations(), 0));
    return run(processor.engine(), wanted, processor);
  }

  Work on(Engine engine) {
    if (outputs.isEmpty()) {
      return Work.of(Load.NONE, _ -> {});
    }
    Program program = program(outputs);
    Executable executable = engine.prepare(program);
    Load load = load();
    return Work.of(
        load,
        processor -> {
          List<Object> results = run(executable, outputs, processor);
          for (int i = 0; i < writes.size(); i++) {
            processor.replace(
                writes.get(i).variable(), new Block(writes.get(i).box(), results.get(i)));
          }
          processor.count(load);
        });
  }
}
