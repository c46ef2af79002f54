package dev.lockstep.cluster.cost;

import dev.lockstep.cluster.spmd.Instruction;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;

/** What a program will count, from its instructions alone. */
public final class Prediction {
  /** Stands for a loop whose turns are not known yet. */
  public static final long NOMINAL_TURNS = 48;

  private final Meter meter;
  private final IdentityHashMap<Instruction, Event> events = new IdentityHashMap<>();

  public Prediction(Meter meter) {
    this.meter = meter;
  }

  /** For a call or a collective. */
  public synchronized Event of(Instruction instruction) {
    return events.computeIfAbsent(
        instruction,
        _ -> Event.of(instruction, meter.expected(instruction instanceof Instruction.Collective each ? each.phases() : List.of(((Instruction.Call) instruction).work()))));
  }

  /** Gives each event, with how often it happens. */
  public void forEach(List<Instruction> instructions, long times, ToLongFunction<Instruction.Loop> repeats, ObjLongConsumer<Event> receiver) {
    for (Instruction instruction : instructions) {
      switch (instruction) {
        case Instruction.Call _, Instruction.Collective _ -> receiver.accept(of(instruction), times);
        case Instruction.Loop loop -> forEach(loop.body(), times * repeats.applyAsLong(loop), repeats, receiver);
        case Instruction.Assign _, Instruction.Free _ -> {}
      }
    }
  }

  public double nanos(List<Instruction> instructions, ToLongFunction<Instruction.Loop> repeats, boolean withLoading) {
    double[] total = {0};
    forEach(instructions, 1, repeats, (event, times) -> total[0] += withLoading || !event.isLoading() ? event.counts().nanos() * times : 0);
    return total[0];
  }
}
