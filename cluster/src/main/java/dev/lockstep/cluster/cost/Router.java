package dev.lockstep.cluster.cost;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Saltz's greedy communication compiler. In each cycle, a node joins each waiting word to every
 * free port that shortens its way, and over and over takes the pair with the fewest alternatives.
 */
final class Router {
  private static final int WORDS_PER_PORT = 2;

  private record Word(int to, long age) {}

  private final Network network;

  /** By node, and then by the ports that would serve them, the oldest first. */
  private final Map<Integer, Map<Integer, Deque<Word>>> waiting = new TreeMap<>();

  private long clock;

  Router(Network network) {
    this.network = network;
  }

  void add(int at, int to, long words) {
    for (long i = 0; i < words && at != to; i++) {
      waiting
          .computeIfAbsent(at, _ -> new HashMap<>())
          .computeIfAbsent(network.ports(at, to), _ -> new ArrayDeque<>())
          .add(new Word(to, clock++));
    }
  }

  /** Until all have arrived. */
  long cycles() {
    long cycles = 0;
    for (; !waiting.isEmpty(); cycles++) {
      List<Runnable> arrivals = new ArrayList<>();
      waiting.forEach((node, words) -> send(node, words, arrivals));
      waiting.values().removeIf(Map::isEmpty);
      arrivals.forEach(Runnable::run);
    }
    return cycles;
  }

  private void send(int node, Map<Integer, Deque<Word>> words, List<Runnable> arrivals) {
    int[] degrees = new int[Integer.SIZE];
    int[] uses = new int[Integer.SIZE];
    words.forEach((ports, alike) -> count(degrees, ports, alike.size()));
    for (int free = -1; ; ) {
      Map.Entry<Integer, Deque<Word>> best = null;
      int bestPort = 0;
      int least = Integer.MAX_VALUE;
      for (Map.Entry<Integer, Deque<Word>> each : words.entrySet()) {
        int open = each.getKey() & free;
        for (int rest = open; rest != 0; rest &= rest - 1) {
          int port = Integer.numberOfTrailingZeros(rest);
          int degree = Integer.bitCount(open) + degrees[port];
          if (best == null
              || degree < least
              || (degree == least
                  && each.getValue().getFirst().age() < best.getValue().getFirst().age())) {
            best = each;
            bestPort = port;
            least = degree;
          }
        }
      }
      if (best == null) {
        return;
      }
      Word word = best.getValue().remove();
      count(degrees, best.getKey(), -1);
      if (best.getValue().isEmpty()) {
        words.remove(best.getKey());
      }
      free &= ++uses[bestPort] == WORDS_PER_PORT ? ~(1 << bestPort) : -1;
      int next = network.across(node, bestPort, word.to());
      arrivals.add(() -> add(next, word.to(), 1));
    }
  }

  private static void count(int[] degrees, int ports, int words) {
    for (int rest = ports; rest != 0; rest &= rest - 1) {
      degrees[Integer.numberOfTrailingZeros(rest)] += words;
    }
  }
}
