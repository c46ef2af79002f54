package dev.lockstep.cluster.cost;

import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Transfer;
import dev.lockstep.engine.BoundedCache;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Counts rounds of messages on a machine. The prediction and the simulator both use it. */
public final class Meter {
  /**
   * Routing word by word takes time in proportion, so rounds whose words cross more links get no
   * count of cycles.
   */
  private static final int MOST_ROUTED = 1 << 20;

  private final Network network;
  private final Rates rates;

  /** A loop sends the same rounds again. */
  private final BoundedCache<List<Transfer>, Long> cycles =
      new BoundedCache<>(MOST_ROUTED, round -> 1 + round.size());

  /** For each processor. */
  private final int[] nodes;

  public Meter(Network network, Embedding embedding, int processors, Rates rates) {
    this.network = network;
    this.rates = rates;
    this.nodes = embedding.nodes(processors);
  }

  public Counts of(Load load) {
    return new Counts(
        0,
        0,
        0,
        0,
        0,
        load.operations(),
        load.elements(),
        load.operations() * rates.perOperation());
  }

  public Counts expected(List<? extends Phase> phases) {
    Counts total = Counts.NONE;
    for (Phase phase : phases) {
      total = total.plus(of(phase.expectedLoad()));
      if (phase instanceof Round.Fixed round) {
        total = total.plus(of(round.messages().stream().map(Message::transfer).toList()));
      } else if (phase instanceof Round.Routed round) {
        total = total.plus(atRandom(round.words(), round.wordBytes()));
      }
    }
    return total;
  }

  private Counts atRandom(double words, int wordBytes) {
    double remote = words * (nodes.length - 1) / nodes.length;
    double distance =
        IntStream.of(nodes).skip(1).map(node -> network.distance(0, node)).average().orElse(0);
    double messages = Math.min(nodes.length - 1, Math.ceil(remote));
    double transfers = remote * distance;
    return new Counts(
        Math.round(transfers),
        (long) messages,
        Math.round(messages * distance),
        Math.round(remote * nodes.length),
        0,
        0,
        0,
        rates.nanos(messages, messages * distance, transfers, transfers * wordBytes));
  }

  /** Whatever one processor sends to another in a round is one message. */
  public Counts of(List<Transfer> round) {
    List<Transfer> sorted = new ArrayList<>(round);
    sorted.removeIf(each -> each.from() == each.to());
    sorted.sort((a, b) -> a.from() != b.from() ? a.from() - b.from() : a.to() - b.to());
    List<Transfer> messages = new ArrayList<>();
    long words = 0;
    for (Transfer each : sorted) {
      boolean joins =
          !messages.isEmpty()
              && messages.getLast().from() == each.from()
              && messages.getLast().to() == each.to();
      Transfer before = joins ? messages.removeLast() : null;
      messages.add(
          before == null
              ? each
              : new Transfer(
                  each.from(),
                  each.to(),
                  before.words() + each.words(),
                  before.bytes() + each.bytes()));
      words += each.words();
    }
    Tally tally =
        network instanceof Network.Mesh mesh ? inLockstep(mesh, messages) : byPorts(messages);
    return new Counts(
        tally.words,
        tally.messages,
        tally.hops,
        words,
        0,
        0,
        0,
        rates.nanos(
            (double) tally.messages,
            (double) tally.hops,
            (double) tally.words,
            (double) tally.bytes));
  }

  /** Its words and bytes count once for each link. */
  private static final class Tally {
    long messages;
    long hops;
    long words;
    long bytes;

    void add(Transfer message, int distance) {
      messages++;
      hops += distance;
      words += message.words() * distance;
      bytes += message.bytes() * distance;
    }

    void raiseTo(Tally other) {
      messages = Math.max(messages, other.messages);
      hops = Math.max(hops, other.hops);
      words = Math.max(words, other.words);
      bytes = Math.max(bytes, other.bytes);
    }
  }

  /** Each direction takes its turn, for as long as its longest message. */
  private Tally inLockstep(Network.Mesh mesh, List<Transfer> messages) {
    Map<Long, Transfer> longest = new HashMap<>();
    for (Transfer each : messages) {
      long direction =
          mesh.down(each.from(), each.to()) * (4L * Network.MOST_NODES + 1)
              + mesh.right(each.from(), each.to());
      longest.merge(
          direction,
          each,
          (a, b) ->
              new Transfer(
                  a.from(),
                  a.to(),
                  Math.max(a.words(), b.words()),
                  Math.max(a.bytes(), b.bytes())));
    }
    Tally tally = new Tally();
    longest.values().forEach(each -> tally.add(each, mesh.distance(each.from(), each.to())));
    return tally;
  }

  /** A processor sends one message at a time, and receives one. */
  private Tally byPorts(List<Transfer> messages) {
    Map<Integer, Tally> ends = new HashMap<>();
    for (Transfer each : messages) {
      int distance = network.distance(nodes[each.from()], nodes[each.to()]);
      ends.computeIfAbsent(each.from(), _ -> new Tally()).add(each, distance);
      ends.computeIfAbsent(~each.to(), _ -> new Tally()).add(each, distance);
    }
    Tally busiest = new Tally();
    ends.values().forEach(busiest::raiseTo);
    return busiest;
  }

  /** The router's cycles for a round of an instruction, if each word travels on its own. */
  public Counts routed(List<Transfer> round, Instruction of) {
    boolean isLoading = of instanceof Instruction.Collective collective && collective.isLoading();
    if (isLoading
        || round.stream()
                .mapToDouble(each ->
                    (double) each.words() * network.distance(nodes[each.from()], nodes[each.to()]))
                .sum()
            > MOST_ROUTED) {
      return Counts.NONE;
    }
    // The order in which a node's words were made is no part of the program.
    List<Transfer> sorted =
        round.stream()
            .sorted(Comparator.comparingInt(Transfer::from).thenComparingInt(Transfer::to))
            .toList();
    return new Counts(0, 0, 0, 0, cycles.get(sorted, this::cyclesOf), 0, 0, 0);
  }

  private long cyclesOf(List<Transfer> round) {
    Router router = new Router(network);
    round.forEach(each -> router.add(nodes[each.from()], nodes[each.to()], each.words()));
    return router.cycles();
  }
}
