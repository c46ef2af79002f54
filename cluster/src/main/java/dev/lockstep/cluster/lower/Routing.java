package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Round;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The ways to get some boxes from their owners to those that need them, as rounds. */
final class Routing {
  private Routing() {}

  /** Those that are worth pricing, and the one that is forced. */
  static SequencedMap<String, Supplier<List<Round>>> ways(
      List<Message> messages, int columns, Target target) {
    SequencedMap<String, Supplier<List<Round>>> ways = new LinkedHashMap<>();
    ways.put("direct", () -> rounds(List.of(messages)));
    if (messages.stream()
        .anyMatch(each ->
            each.from() / columns != each.to() / columns
                && each.from() % columns != each.to() % columns)) {
      ways.put("forward", () -> forwarded(messages, columns, target.processors));
    }
    List<List<Message>> copies = copies(messages, target.processors);
    if (copies.size() < messages.size()) {
      ways.put("tree", () -> byDoubling(copies));
    }
    switch (target.ask(Choice.ROUTE, List.of())) {
      case "chain" -> ways.put("chain", () -> byNeighbours(copies));
      case "rotations" -> ways.put("rotations", () -> byRotations(messages, target.processors));
      default -> {}
    }
    return ways;
  }

  private static List<Round> rounds(Collection<List<Message>> rounds) {
    return rounds.stream().<Round>map(Round.Fixed::new).toList();
  }

  /** Down the columns and then along the rows, so that a halo's corners ride with its edges. */
  private static List<Round> forwarded(List<Message> messages, int columns, int processors) {
    Map<List<Integer>, List<Message>> down = new LinkedHashMap<>();
    List<Message> along = new ArrayList<>();
    for (Message each : messages) {
      // The last row may be short.
      int via = Math.min(processors - 1, each.to() / columns * columns + each.from() % columns);
      if (via != each.from()) {
        List<Message> known =
            down.computeIfAbsent(List.of(each.from(), via), _ -> new ArrayList<>(1));
        if (known.stream().noneMatch(other -> other.box().contains(each.box()))) {
          known.removeIf(other -> each.box().contains(other.box()));
          known.add(new Message(each.from(), via, each.variable(), each.box()));
        }
      }
      if (via != each.to()) {
        along.add(new Message(via, each.to(), each.variable(), each.box()));
      }
    }
    return rounds(List.of(down.values().stream().flatMap(List::stream).toList(), along));
  }

  /** The messages of each box, in order round the machine from its owner. */
  private static List<List<Message>> copies(List<Message> messages, int processors) {
    Map<Box, List<Message>> byBox =
        messages.stream()
            .collect(
                Collectors.groupingBy(
                    Message::box, LinkedHashMap::new, Collectors.toCollection(ArrayList::new)));
    byBox
        .values()
        .forEach(alike ->
            alike.sort(
                Comparator.comparingInt(
                    each -> Math.floorMod(each.to() - each.from(), processors))));
    return List.copyOf(byBox.values());
  }

  /** From the place {@code from} among a box's owner and its receivers, to another. */
  private static Message passed(List<Message> alike, int from, int to) {
    Message last = alike.get(to - 1);
    return new Message(
        from == 0 ? last.from() : alike.get(from - 1).to(), last.to(), last.variable(), last.box());
  }

  /** Steele's copy-scan: in each round, all that have a box pass it on. */
  private static List<Round> byDoubling(List<List<Message>> copies) {
    TreeMap<Integer, List<Message>> rounds = new TreeMap<>();
    for (List<Message> alike : copies) {
      for (int to = 1; to <= alike.size(); to++) {
        int step = Integer.lowestOneBit(to);
        rounds.computeIfAbsent(-step, _ -> new ArrayList<>()).add(passed(alike, to - step, to));
      }
    }
    return rounds(rounds.values());
  }

  private static List<Round> byNeighbours(List<List<Message>> copies) {
    TreeMap<Integer, List<Message>> rounds = new TreeMap<>();
    for (List<Message> alike : copies) {
      for (int to = 1; to <= alike.size(); to++) {
        rounds.computeIfAbsent(to, _ -> new ArrayList<>()).add(passed(alike, to - 1, to));
      }
    }
    return rounds(rounds.values());
  }

  /** Siegel §6.2: in round {@code j}, each processor sends to the one {@code j} further on. */
  private static List<Round> byRotations(List<Message> messages, int processors) {
    return rounds(
        messages.stream()
            .collect(
                Collectors.groupingBy(
                    each -> Math.floorMod(each.to() - each.from(), processors),
                    TreeMap::new,
                    Collectors.toList()))
            .values());
  }
}
