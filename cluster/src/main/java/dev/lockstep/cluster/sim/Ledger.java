package dev.lockstep.cluster.sim;

import dev.lockstep.cluster.count.Event;
import java.util.ArrayList;
import java.util.List;

/** What a simulator has run, in order, as counted and as it was predicted. */
public final class Ledger {
  private final List<Event> counted = new ArrayList<>();
  private final List<Event> predicted = new ArrayList<>();

  synchronized void add(Event count, Event prediction) {
    counted.add(count);
    predicted.add(prediction);
  }

  public synchronized List<Event> counted() {
    return List.copyOf(counted);
  }

  public synchronized List<Event> predicted() {
    return List.copyOf(predicted);
  }
}
