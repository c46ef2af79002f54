package dev.lockstep.cluster.cost;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.count.Event;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What a program will count, from its instructions alone. */
public final class Prediction {
  /** Stands for a loop whose turns are not known yet. */
  public static final long NOMINAL_TURNS = 48;

  private static final int MOST_ARRIVALS = 16;

  private final Meter meter;
  private final IdentityHashMap<Instruction, Event> events = new IdentityHashMap<>();

  private final IdentityHashMap<Instruction, Event> full = new IdentityHashMap<>();

  public Prediction(Meter meter) {
    this.meter = meter;
  }

  /** For a call or a collective, without the router's cycles, which take long to work out. */
  public synchronized Event of(Instruction instruction) {
    return events.computeIfAbsent(
        instruction, _ -> event(instruction, meter.expected(instruction.phases()), Stream.empty()));
  }

  /** With all that the simulator will count. */
  public synchronized Event inFull(Instruction instruction) {
    return full.computeIfAbsent(
        instruction,
        _ -> {
          Counts counts = of(instruction).counts();
          List<Box> arrivals = new ArrayList<>();
          for (Phase phase : instruction.phases()) {
            if (phase instanceof Round.Fixed round) {
              counts =
                  counts.plus(
                      meter.routed(
                          round.messages().stream().map(Message::transfer).toList(), instruction));
              round.messages().stream()
                  .filter(each -> each.to() == Layout.ROOT)
                  .sorted(Comparator.comparingInt(Message::from))
                  .forEach(each -> arrivals.add(each.box()));
            }
          }
          return event(instruction, counts, arrivals.stream());
        });
  }

  public static Event event(Instruction instruction, Counts counts, Stream<Box> arrivals) {
    List<String> first = arrivals.limit(MOST_ARRIVALS).map(Object::toString).toList();
    return instruction instanceof Instruction.Collective collective
        ? new Event(
            collective.kind().toString(),
            collective.algorithm(),
            collective.isLoading(),
            counts,
            first)
        : new Event(Event.CALL, ((Instruction.Call) instruction).name(), false, counts, first);
  }

  /** Gives each event, with how often it happens. */
  private void forEach(
      List<Instruction> instructions,
      long times,
      ToLongFunction<Instruction.Loop> repeats,
      ObjLongConsumer<Event> receiver) {
    for (Instruction instruction : instructions) {
      switch (instruction) {
        case Instruction.Call _, Instruction.Collective _ ->
            receiver.accept(of(instruction), times);
        case Instruction.Loop loop ->
            forEach(loop.body(), times * repeats.applyAsLong(loop), repeats, receiver);
        case Instruction.Assign _, Instruction.Free _ -> {}
      }
    }
  }

  public double nanos(
      List<Instruction> instructions,
      ToLongFunction<Instruction.Loop> repeats,
      boolean withLoading) {
    double[] total = {0};
    forEach(
        instructions,
        1,
        repeats,
        (event, times) ->
            total[0] += withLoading || !event.isLoading() ? event.counts().nanos() * times : 0);
    return total[0];
  }
}
