package dev.lockstep.cluster.sim;

import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.cluster.lower.Residence;
import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The engine {@code sim:NETWORK:PROCESSORS}. */
public final class Simulator implements Engine {
  /** In processors times steps. */
  private static final int PLAN_CAPACITY = 1 << 20;

  private static final int LEAST_WEIGHT = 1 << 12;

  private final @Nullable Options options;
  private final @Nullable Ledger ledger;
  private final BoundedCache<Program, Executable> plans;

  public Simulator() {
    this(null, null);
  }

  /** Without a ledger it counts nothing. */
  public Simulator(@Nullable Options options, @Nullable Ledger ledger) {
    this.options = options;
    this.ledger = ledger;
    int nodes = options == null ? 1 : options.network().nodes();
    this.plans =
        new BoundedCache<>(
            PLAN_CAPACITY,
            program ->
                (int)
                    Math.min(PLAN_CAPACITY, LEAST_WEIGHT + (long) nodes * program.steps().size()));
  }

  @Override
  public String name() {
    return "sim";
  }

  @Override
  public Engine configured(String machine) {
    return new Simulator(Options.parse(machine), null);
  }

  @Override
  public Traits traits() {
    return new Traits(
        false, Traits.USUAL.leastBytesInFiles(), options == null ? null : options.windowing());
  }

  @Override
  public Executable prepare(Program program) {
    if (options == null) {
      throw new IllegalArgumentException("the engine sim needs a machine, as in sim:mesh:256");
    }
    Options machine = options;
    return plans.get(
        program, _ -> executable(Placed.of(program, machine, Residence.ROOT), machine));
  }

  private Executable executable(Placed placed, Options machine) {
    return new Executable() {
      @Override
      public List<Storage> run(Storage[] inputs) {
        return SimulatedRun.run(placed, List.of(inputs), Settings.find("cpu"), ledger).stream()
            .<Storage>map(HeapStorage::new)
            .toList();
      }

      @Override
      public String explain() {
        return placed.explain("a simulated " + machine.network());
      }
    };
  }
}
