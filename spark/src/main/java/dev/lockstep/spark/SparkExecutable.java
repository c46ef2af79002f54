package dev.lockstep.spark;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Storages;
import dev.lockstep.box.Sketch;
import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** A program on Spark. It is placed when it runs, since that depends on where its inputs are. */
final class SparkExecutable implements Executable {
  /** A program with no larger array takes less time than sending it would. */
  private static final long TINY = 1 << 10;

  /** A result of up to so many bytes comes to the driver at once. */
  private static final double FETCHED_BYTES = 1 << 16;

  /** An input that is so many times smaller than the largest is broadcast. */
  private static final double MUCH_SMALLER = 64;

  private static final double WORTH_A_CORE = 1 << 24;
  private static final int PLACEMENTS = 4;

  private record Plan(Placed placed, Broadcast<Shipment> shipment) {}

  private final Program program;
  private final SparkEngine engine;
  private final List<Step> inputs;
  private final BoundedCache<List<Object>, Plan> plans = new BoundedCache<>(PLACEMENTS, _ -> 1);
  private volatile @Nullable Placed latest;

  SparkExecutable(Program program, SparkEngine engine) {
    this.program = program;
    this.engine = engine;
    this.inputs =
        program.steps().stream().filter(step -> step.node() instanceof Node.Input).toList();
  }

  private static double bytes(Step step) {
    return (double) step.shape().size() * step.type().bytes();
  }

  private boolean staysOnDriver() {
    return program.steps().stream()
        .allMatch(step ->
            step.shape().size() <= (engine.cluster().settings.blocks() > 0 ? 1 : TINY)
                && !(step.node() instanceof Node.Result(Node.Loop _, int _)
                    && step.shape().size() > 1));
  }

  private Placement placement(List<Storage> storages, Placement.Form form) {
    Cluster cluster = engine.cluster();
    double largest =
        Stream.of(
                inputs,
                program.outputs().stream().map(program::step).toList(),
                program.steps().stream()
                    .filter(step -> step.node() instanceof Node.Result)
                    .toList())
            .flatMap(List::stream)
            .mapToDouble(SparkExecutable::bytes)
            .max()
            .orElse(0);
    Map<Integer, Layout> resident = new HashMap<>();
    Set<Integer> everywhere = new HashSet<>();
    // The cost model counts operations, and not the reading and copying that more cores also share.
    int fewest =
        Math.max(
            Cluster.fewestBlocks(largest),
            cluster.settings.blocks() > 0
                ? 1
                : (int) Math.min(cluster.context.defaultParallelism(), largest / WORTH_A_CORE));
    for (int slot = 0; slot < inputs.size(); slot++) {
      if (slot < storages.size()
          && storages.get(slot) instanceof Resident own
          && own.partitions.cluster.context.sc().equals(cluster.context.sc())) {
        resident.put(slot, own.layout);
        fewest = Math.max(fewest, own.partitions.memories.getNumPartitions());
      } else if (Cluster.fewestBlocks(4 * bytes(inputs.get(slot))) == 1
          && bytes(inputs.get(slot)) * MUCH_SMALLER <= largest) {
        everywhere.add(slot);
      }
    }
    return new Placement(resident, everywhere, form, fewest, turns(storages));
  }

  private long turns(List<Storage> storages) {
    for (Step step : program.steps()) {
      if (step.node() instanceof Node.Result(Node.Loop loop, int _)
          && !loop.hasCondition()
          && program.step(step.operands().get(Node.Loop.LIMIT)).node() instanceof Node.Input limit
          && limit.slot() < storages.size()
          && storages.get(limit.slot()) instanceof HeapStorage(long[] count)) {
        return count[0];
      }
    }
    return Prediction.NOMINAL_TURNS;
  }

  private Plan plan(Placement placement) {
    Options options = engine.cluster().options(placement.fewestProcessors());
    return plans.get(
        List.of(placement, options),
        _ ->
            Settings.onCpu(() -> {
              Placed placed = Placed.of(program, options, placement);
              return new Plan(
                  placed,
                  engine
                      .cluster()
                      .context
                      .broadcast(new Shipment(program, options, placement, placed)));
            }));
  }

  @Override
  public List<Storage> run(Storage[] storages) {
    return staysOnDriver()
        ? Settings.find("cpu").prepare(program).run(storages)
        : run(List.of(storages), Placement.Form.ANY);
  }

  /** In any other form than the first, all the outputs stay on the executors. */
  List<Storage> run(List<Storage> storages, Placement.Form form) {
    Plan plan = plan(placement(storages, form));
    latest = plan.placed();
    Spmd spmd = plan.placed().spmd();
    try (SparkRun run =
        new SparkRun(
            engine.cluster(), plan.shipment(), Inputs.of(engine.cluster(), spmd, storages))) {
      run.run(spmd.instructions());
      return run.finish(
          IntStream.range(0, spmd.outputs().size())
              .filter(i ->
                  form == Placement.Form.ANY
                      && bytes(program.step(program.outputs().get(i))) <= FETCHED_BYTES)
              .boxed()
              .toList());
    } finally {
      // Unreachable inputs would be freed.
      Reference.reachabilityFence(storages);
    }
  }

  @Override
  public void runToFile(Storage[] storages, FileSink sink) {
    run(List.of(storages), Placement.Form.IN_ORDER).getFirst().writeTo(sink);
  }

  @Override
  public String explain() {
    if (staysOnDriver()) {
      return "on Spark's driver, since it is tiny: "
          + Settings.find("cpu").prepare(program).explain();
    }
    Placed placed = latest;
    return (placed != null ? placed : plan(placement(List.of(), Placement.Form.ANY)).placed())
        .explain("Spark at " + engine.cluster().context.master());
  }

  /** Computed arrays, on the executors in some form. */
  static List<Resident> spread(SparkEngine engine, List<NdArray> arrays, Placement.Form form) {
    Sketch<Object> copy = new Sketch<>();
    List<Integer> steps =
        arrays.stream()
            .map(each ->
                copy.given(ScalarType.valueOf(each.dtype().name()), Shape.of(each.shape()), each))
            .toList();
    List<Storage> storages =
        Settings.withEngine(
            engine,
            () -> {
              Lockstep.eval(arrays.toArray(new NdArray[0]));
              return arrays.stream().map(Storages::of).toList();
            });
    return engine.plan(copy.program(steps)).run(storages, form).stream()
        .map(Resident.class::cast)
        .toList();
  }
}
