package dev.lockstep.spark;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.spmd.Driver;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * Takes the executors through a program. The work between two rounds is one task for each
 * partition, and a round is a shuffle of its parcels alone.
 */
final class SparkRun extends Driver implements AutoCloseable {
  /** In supersteps. A lost executor costs at most so many again. */
  private static final int LONGEST_LINEAGE = 24;

  /** One job takes several supersteps, unless their states would fill the executors. */
  private static final int SUPERSTEPS_PER_JOB = 8;

  private static final double SMALL_BLOCK_BYTES = 1 << 22;

  private final Cluster cluster;
  private final Broadcast<Shipment> shipment;
  private final @Nullable Broadcast<Closures> closures;
  private final IdentityHashMap<Instruction, Integer> places = new IdentityHashMap<>();
  private final int processors;
  private final int batch;

  /** The scalars that the driver has, and so need not ask for. */
  private final Map<Variable, Object> known;

  private JavaRDD<Memory> state;
  private int lineage;
  private long phases;
  private Superstep.@Nullable Position arrival;
  private final List<Superstep.Position> work = new ArrayList<>();

  /** The states that the executors hold, the oldest first, apart from {@link #checkpoint}. */
  private final List<JavaRDD<Memory>> kept = new ArrayList<>();

  private @Nullable JavaRDD<Memory> checkpoint;
  private boolean isFinished;

  SparkRun(Cluster cluster, Broadcast<Shipment> shipment, Inputs inputs) {
    this.cluster = cluster;
    this.shipment = shipment;
    this.closures = inputs.closures();
    this.known = new HashMap<>(inputs.scalars());
    this.state = inputs.memories();
    this.lineage = inputs.lineage();
    Shipment.Opened program = shipment.value().opened();
    program.instructions().forEach(each -> places.put(each, places.size()));
    this.processors = program.spmd().processors();
    double largest =
        program.instructions().stream()
            .flatMap(each -> each.variables().stream())
            .mapToDouble(each -> (double) each.shape().size() * each.type().bytes())
            .max()
            .orElse(0);
    this.batch = largest / processors > SMALL_BLOCK_BYTES ? 1 : SUPERSTEPS_PER_JOB;
  }

  @Override
  protected void run(Instruction of, int phase) {
    Superstep.Position position =
        new Superstep.Position(Objects.requireNonNull(places.get(of)), phase, phases++);
    if (of.phases().get(phase) instanceof Round) {
      advance(position, false);
      if (lineage == 0 || kept.size() > batch) {
        var _ = collect(List.of());
      }
    } else {
      work.add(position);
      // A loop without messages would otherwise pile its turns up here.
      if (work.size() > 1 << 12) {
        advance(null, false);
        var _ = collect(List.of());
      }
    }
  }

  @Override
  protected void finished(Instruction instruction) {
    if (instruction instanceof Instruction.Assign(List<Variable> targets, List<Variable> sources)) {
      List<@Nullable Object> values = sources.stream().<@Nullable Object>map(known::get).toList();
      IntStream.range(0, targets.size())
          .forEach(i -> known.compute(targets.get(i), (_, _) -> values.get(i)));
    }
  }

  @Override
  protected Object read(Variable scalar) {
    Object value = known.get(scalar);
    if (value != null) {
      return value;
    }
    advance(null, false);
    return Objects.requireNonNull(
            collect(List.of(scalar.id())).getFirst().blocks().get(scalar.id()))
        .getFirst()
        .elements();
  }

  private void advance(Superstep.@Nullable Position departure, boolean isLast) {
    Superstep step =
        new Superstep(shipment, closures, arrival, List.copyOf(work), departure, isLast);
    state =
        arrival == null
            ? state.map(memory -> step.apply(memory, List.of()))
            : state.zipPartitions(
                state.flatMapToPair(Superstep::posts).partitionBy(new HashPartitioner(processors)),
                (memory, posts) ->
                    List.of(step.apply(only(memory), Superstep.inbox(posts))).iterator());
    arrival = departure;
    work.clear();
    if (++lineage >= LONGEST_LINEAGE) {
      cluster.markForCut(state);
      lineage = 0;
    } else {
      kept.add(state.persist(StorageLevel.MEMORY_AND_DISK()));
    }
  }

  /** Spark unlocks a block once its iterator has ended. */
  static Memory only(Iterator<Memory> partition) {
    List<Memory> all = new ArrayList<>(1);
    partition.forEachRemaining(all::add);
    return all.getFirst();
  }

  /** Runs what is pending, and frees the states before. */
  private List<Memory> collect(List<Integer> wanted) {
    List<Memory> memories = Cluster.collect(state.map(memory -> memory.only(wanted)));
    if (lineage == 0) {
      Cluster.cut(state);
      releaseAll();
      checkpoint = state;
    } else {
      release(kept.size() - 1);
    }
    Memory.throwAnyFailure(memories);
    return memories;
  }

  private void release(int oldest) {
    kept.subList(0, oldest).forEach(each -> each.unpersist(false));
    kept.subList(0, oldest).clear();
  }

  private void releaseAll() {
    release(kept.size());
    if (checkpoint != null) {
      cluster.discard(checkpoint);
    }
  }

  /** The outputs that are {@code fetched} come to the driver, and the others stay. */
  List<Storage> finish(List<Integer> fetched) {
    advance(null, true);
    List<Memory> memories = collect(fetched);
    List<Variable> outputs = shipment.value().opened().spmd().outputs();
    isFinished = fetched.size() < outputs.size();
    Resident.Partitions partitions =
        isFinished ? new Resident.Partitions(cluster, state, lineage) : null;
    List<Storage> results = new ArrayList<>();
    for (Variable output : outputs) {
      int place = results.size();
      if (partitions != null && !fetched.contains(place)) {
        results.add(new Resident(partitions, place, output.type(), output.layout()));
      } else {
        Object array = output.type().newArray((int) output.shape().size());
        memories.forEach(memory ->
            memory
                .blocks()
                .getOrDefault(place, List.of())
                .forEach(block -> block.copyTo(Box.whole(output.shape()), array)));
        results.add(new HeapStorage(array));
      }
    }
    return results;
  }

  /** Frees everything, unless results depend on it. */
  @Override
  public void close() {
    if (!isFinished && !cluster.context.sc().isStopped()) {
      releaseAll();
    }
  }
}
