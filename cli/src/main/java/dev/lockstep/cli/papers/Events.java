package dev.lockstep.cli.papers;

import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.count.Event;
import java.util.List;

/**
 * What happened in a run. Like the papers, the totals leave out loading the data and fetching
 * results.
 */
record Events(List<Event> all) {
  Events only(String kind) {
    return new Events(all.stream().filter(event -> event.kind().equals(kind)).toList());
  }

  /** The calls of this name. */
  Events calls(String name) {
    return new Events(
        only(Event.CALL).all.stream().filter(event -> event.algorithm().equals(name)).toList());
  }

  Counts total() {
    return all.stream()
        .filter(event -> !event.isLoading())
        .map(Event::counts)
        .reduce(Counts.NONE, Counts::plus);
  }

  long transfers() {
    return total().transfers();
  }

  long messages() {
    return total().messages();
  }

  long elements() {
    return total().elements();
  }

  double operations() {
    return total().operations();
  }

  long collectives() {
    return all.stream().filter(Event::isCollective).count();
  }
}
