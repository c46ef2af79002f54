package dev.lockstep.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Shape;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * What an executor does to a partition between two shuffles.
 *
 * @param arrival the round whose parcels come first, if any
 * @param departure the round whose parcels it ends by making, if any
 * @param isLast whether it ends by keeping only the outputs
 */
record Superstep(
    Broadcast<Shipment> shipment,
    @Nullable Broadcast<Closures> closures,
    @Nullable Position arrival,
    List<Position> work,
    @Nullable Position departure,
    boolean isLast)
    implements Serializable {
  /**
   * @param count how many phases the run has had before
   */
  record Position(int instruction, int phase, long count) implements Serializable {}

  /** All that one processor sends to another in a round. */
  @DefaultSerializer(JavaSerializer.class)
  record Post(List<Parcel> parcels) implements Serializable {}

  /** {@code before} stays as it is, so that Spark can do this again. */
  @SuppressWarnings(
      "deprecation") // Earlier releases of Spark 4 have no other way to ask for the cores.
  Memory apply(Memory before, List<Parcel> inbox) {
    if (before.failure() != null) {
      return before;
    }
    Engine cpu = Settings.find("cpu");
    return Settings.withEngine(
        cpu,
        () ->
            Settings.withThreads(
                TaskContext.get().cpus(),
                () -> on(new Processor(before.processor(), cpu, before.blocks()), inbox)));
  }

  private Memory on(Processor processor, List<Parcel> inbox) {
    Shipment.Opened program = shipment.value().opened();
    Map<Variable, List<Block>> functions = new HashMap<>();
    if (closures != null) {
      closures
          .value()
          .functions()
          .forEach((slot, function) ->
              functions.put(
                  program.spmd().inputs().get(slot),
                  List.of(new Block(Box.whole(Shape.SCALAR), function))));
    }
    functions.forEach(processor::set);
    List<Parcel> outbox = List.of();
    long count = 0;
    try {
      if (arrival != null) {
        count = 2 * arrival.count() + 1;
        ((Round) phase(program, arrival)).receive(processor, inbox);
      }
      for (Position each : work) {
        count = 2 * each.count();
        processor.run((Work) phase(program, each), false);
      }
      if (departure != null) {
        count = 2 * departure.count();
        outbox = ((Round) phase(program, departure)).send(processor);
      }
      functions.keySet().forEach(variable -> processor.set(variable, List.of()));
      return new Memory(
          processor.number(),
          isLast ? outputs(program.spmd(), processor) : Map.copyOf(processor.memory()),
          outbox,
          null);
    } catch (UncheckedIOException | CancellationException notInTheData) {
      throw notInTheData;
    } catch (RuntimeException e) {
      return new Memory(processor.number(), Map.of(), List.of(), Memory.Failure.of(count, e));
    }
  }

  private static Phase phase(Shipment.Opened program, Position at) {
    return program.instructions().get(at.instruction()).phases().get(at.phase());
  }

  private static Map<Integer, List<Block>> outputs(Spmd spmd, Processor processor) {
    Map<Integer, List<Block>> outputs = new HashMap<>();
    for (Variable output : spmd.outputs()) {
      List<Box> own =
          output.layout().isEverywhere() && processor.number() != Layout.ROOT
              ? List.of()
              : output.layout().boxesOf(processor.number());
      outputs.put(
          outputs.size(),
          own.stream().map(box -> new Block(box, processor.read(output, box).elements())).toList());
    }
    return outputs;
  }

  /** By receiver. */
  static Iterator<Tuple2<Integer, Post>> posts(Memory memory) {
    return memory.outbox().stream().collect(Collectors.groupingBy(Parcel::to)).entrySet().stream()
        .map(each -> new Tuple2<>(each.getKey(), new Post(each.getValue())))
        .iterator();
  }

  static List<Parcel> inbox(Iterator<Tuple2<Integer, Post>> posts) {
    List<Parcel> parcels = new ArrayList<>();
    posts.forEachRemaining(post -> parcels.addAll(post._2().parcels()));
    parcels.sort(Comparator.comparingInt(Parcel::from));
    return parcels;
  }
}
