package dev.lockstep.cluster.sim;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.DataErrors;
import dev.lockstep.cluster.spmd.Driver;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.cluster.spmd.Transfer;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Storage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program on processors that take turns in this JVM. Each sees only its own memory and its
 * parcels, and what is counted is those parcels.
 */
final class SimulatedRun extends Driver {
  private final Placed placed;
  private final @Nullable Ledger ledger;
  private final List<Processor> processors;

  /** Of the instruction that is running. */
  private Counts counts = Counts.NONE;

  private final List<Box> arrivals = new ArrayList<>();

  private SimulatedRun(Placed placed, Engine local, @Nullable Ledger ledger) {
    this.placed = placed;
    this.ledger = ledger;
    this.processors =
        IntStream.range(0, placed.spmd().processors())
            .mapToObj(number -> new Processor(number, local, Map.of()))
            .toList();
  }

  /** Gives the elements of the outputs. */
  static List<Object> run(
      Placed placed, List<Storage> inputs, Engine local, @Nullable Ledger ledger) {
    SimulatedRun run = new SimulatedRun(placed, local, ledger);
    Spmd spmd = placed.spmd();
    Set<Object> given = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int slot = 0; slot < spmd.inputs().size(); slot++) {
      Variable input = spmd.inputs().get(slot);
      Storage storage =
          slot < inputs.size() ? inputs.get(slot) : spmd.constants().get(slot - inputs.size());
      List<Block> whole =
          List.of(new Block(Box.whole(input.shape()), storage.onHeap(input.type(), input.shape())));
      given.add(whole.getFirst().elements());
      run.processors
          .subList(0, input.layout().isEverywhere() ? spmd.processors() : 1)
          .forEach(processor -> processor.set(input, whole));
    }
    return Settings.withEngine(
        local,
        () -> {
          run.run(spmd.instructions());
          // The caller may go on to change an input.
          return spmd.outputs().stream()
              .map(output -> {
                Block block = run.processors.getFirst().whole(output);
                Object elements = block.elements();
                return given.contains(elements)
                    ? Block.joined(output.type(), List.of(block))
                    : elements;
              })
              .toList();
        });
  }

  @Override
  protected void run(Instruction of, int phase) {
    switch (of.phases().get(phase)) {
      case Work work ->
          each(processor ->
              processor.run(
                  work,
                  isInLoop()
                      && !(of instanceof Instruction.Free || of instanceof Instruction.Assign)));
      case Round round -> exchange(round, of);
    }
    Load busiest = Load.NONE;
    for (Processor processor : processors) {
      busiest = busiest.max(processor.takeLoad());
    }
    counts = counts.plus(placed.meter().of(busiest));
  }

  private void exchange(Round round, Instruction of) {
    Map<Integer, List<Parcel>> inboxes = new HashMap<>();
    List<Transfer> transfers = new ArrayList<>();
    each(processor -> {
      for (Parcel parcel : round.send(processor)) {
        inboxes.computeIfAbsent(parcel.to(), _ -> new ArrayList<>()).add(parcel);
        transfers.add(parcel.transfer());
      }
    });
    each(
        processor -> round.receive(processor, inboxes.getOrDefault(processor.number(), List.of())));
    if (ledger != null) {
      counts = counts.plus(placed.meter().of(transfers)).plus(placed.meter().routed(transfers, of));
      inboxes
          .getOrDefault(Layout.ROOT, List.of())
          .forEach(parcel -> arrivals.add(parcel.block().box()));
    }
  }

  private void each(Consumer<Processor> action) {
    RuntimeException failure = null;
    for (Processor processor : processors) {
      try {
        action.accept(processor);
      } catch (CancellationException cancelled) {
        throw cancelled;
      } catch (RuntimeException e) {
        failure = DataErrors.earlier(failure, e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  protected Object read(Variable scalar) {
    return processors.getFirst().whole(scalar).elements();
  }

  @Override
  protected void finished(Instruction instruction) {
    boolean isEvent =
        instruction instanceof Instruction.Call
            || (instruction instanceof Instruction.Collective && counts.messages() > 0);
    if (ledger != null && isEvent) {
      ledger.add(
          Prediction.event(instruction, counts, arrivals.stream()),
          placed.prediction().inFull(instruction));
    }
    counts = Counts.NONE;
    arrivals.clear();
  }
}
