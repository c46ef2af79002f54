package dev.lockstep.cluster.sim;

import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.cost.Rates;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Storage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An engine that notes programs in place of running them. A result is computed on the CPU only if
 * its elements are read, and that is quick.
 */
public final class Recorder implements Engine {
  /** In operations: about a second's worth. */
  private static final double QUICK = 2e9;

  /** Ends a user's program where it reads a result that would take long. */
  public static final class TooCostly extends Error {
    private static final long serialVersionUID = 1;
  }

  /**
   * A program that was run.
   *
   * @param limits those of its inputs that could be a loop's most turns, by slot
   */
  public record Run(Program program, Map<Integer, Long> limits) {}

  private final Engine cpu = Settings.find("cpu");
  private final Map<Run, Long> runs = new LinkedHashMap<>();

  @Override
  public String name() {
    return "recorder";
  }

  @Override
  public Traits traits() {
    return new Traits(true, Traits.USUAL.leastBytesInFiles(), null);
  }

  /** With how often each was. */
  public synchronized Map<Run, Long> runs() {
    return new LinkedHashMap<>(runs);
  }

  private synchronized void note(Run run) {
    runs.merge(run, 1L, Long::sum);
  }

  @Override
  public Executable prepare(Program program) {
    return new Executable() {
      @Override
      public List<Storage> run(Storage[] inputs) {
        Run run = new Run(program, limits(program, inputs));
        note(run);
        Postponed results = new Postponed(run, inputs.clone());
        return IntStream.range(0, program.outputs().size())
            .<Storage>mapToObj(index -> new Result(results, index))
            .toList();
      }

      @Override
      public String explain() {
        return cpu.prepare(program).explain();
      }
    };
  }

  private static Map<Integer, Long> limits(Program program, Storage[] inputs) {
    Map<Integer, Long> limits = new HashMap<>();
    for (Program.Step step : program.steps()) {
      if (step.node() instanceof Node.Result(Node.Loop _, int _)
          && program.step(step.operands().get(Node.Loop.LIMIT)).node() instanceof Node.Input input
          && inputs[input.slot()] instanceof HeapStorage(long[] limit)) {
        limits.put(input.slot(), limit[0]);
      }
    }
    return limits;
  }

  private record Result(Postponed of, int index) implements Storage {
    @Override
    public void read(long from, Object target, int offset, int count) {
      of.results().get(index).read(from, target, offset, count);
    }
  }

  private final class Postponed {
    private final Run run;
    private Storage[] inputs;
    private @Nullable List<Storage> results;

    Postponed(Run run, Storage[] inputs) {
      this.run = run;
      this.inputs = inputs;
    }

    /** It and all that it waits for, without recursion, since a loop in Java makes a long chain. */
    List<Storage> results() {
      synchronized (Recorder.this) {
        SequencedSet<Postponed> needed = new LinkedHashSet<>();
        Deque<Postponed> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
          Postponed top = pending.peek();
          Optional<Postponed> earlier =
              Stream.of(top.inputs)
                  .filter(Result.class::isInstance)
                  .map(input -> ((Result) input).of())
                  .filter(each -> each.results == null && !needed.contains(each))
                  .findFirst();
          earlier.ifPresentOrElse(pending::push, () -> needed.add(pending.pop()));
        }
        needed.removeIf(each -> each.results != null);
        if (needed.stream().mapToDouble(Postponed::operations).sum() > QUICK) {
          throw new TooCostly();
        }
        for (Postponed each : needed) {
          each.results = cpu.prepare(each.run.program()).run(each.inputs);
          each.inputs = new Storage[0];
        }
        return Objects.requireNonNull(results);
      }
    }

    private double operations() {
      return Forecast.of(run, Options.of(new Network.Crossbar(1), Rates.UNIT)).nanos()
          + (double) Load.of(run.program()).elements();
    }
  }
}
