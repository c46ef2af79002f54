package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout.Piece;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Siegel §5: the ways to merge the partial states of groups of processors. Neighbours merge first,
 * so the operator need not commute.
 */
final class Combining {
  /** Processors, in order, that each have a state for the same box. */
  record Group(Box box, List<Integer> members) {}

  /** One box of the states of one reduction. */
  private record Share(int merge, Box box) {}

  private final List<Merge> merges;
  private final List<Group> groups;
  private final TreeMap<Integer, List<Message>> merged = new TreeMap<>();
  private final List<Message> copied = new ArrayList<>();

  /** For each reduction, who has the results. */
  private final List<List<Piece>> owners;

  private Combining(List<Merge> merges, List<Group> groups) {
    this.merges = merges;
    this.groups = groups;
    this.owners = Stream.<List<Piece>>generate(ArrayList::new).limit(merges.size()).toList();
  }

  /** The ways that leave each result with one processor, or else with all in its group. */
  static SequencedMap<String, Supplier<Combining>> ways(
      List<Merge> merges, List<Group> groups, boolean toAll) {
    SequencedMap<String, Supplier<Combining>> ways = new LinkedHashMap<>();
    ways.put(
        "doubling",
        () ->
            new Combining(merges, groups).each(toAll ? Combining::butterfly : Combining::doubling));
    if (!toAll) {
      ways.put("halving", () -> new Combining(merges, groups).each(Combining::halving));
    }
    long members = groups.stream().mapToLong(group -> group.members().size()).max().orElse(0);
    if (!toAll || members * members * merges.size() <= Movement.MOST_MESSAGES / 64) {
      ways.put(
          "direct",
          () -> new Combining(merges, groups).each((own, group) -> own.direct(group, toAll)));
    }
    return ways;
  }

  private Combining each(BiConsumer<Combining, Group> algorithm) {
    groups.forEach(group -> algorithm.accept(this, group));
    return this;
  }

  List<Piece> owners(int merge) {
    return owners.get(merge);
  }

  private List<Share> whole(Group group) {
    return IntStream.range(0, merges.size())
        .mapToObj(merge -> new Share(merge, group.box()))
        .toList();
  }

  private List<Message> messages(int from, int to, List<Share> shares) {
    return shares.stream()
        .flatMap(share -> merges.get(share.merge()).messages(from, to, share.box()).stream())
        .toList();
  }

  private void send(int round, int from, int to, List<Share> shares) {
    merged.computeIfAbsent(round, _ -> new ArrayList<>()).addAll(messages(from, to, shares));
  }

  private void leave(int processor, List<Share> shares) {
    shares.forEach(share -> owners.get(share.merge()).add(new Piece(processor, share.box())));
  }

  /** Recursive doubling, to the first. */
  private void doubling(Group group) {
    List<Integer> members = group.members();
    for (int place = 1; place < members.size(); place++) {
      int step = Integer.lowestOneBit(place);
      send(step, members.get(place), members.get(place - step), whole(group));
    }
    leave(members.getFirst(), whole(group));
  }

  /** One step, for a machine on which a message takes long to start. */
  private void direct(Group group, boolean toAll) {
    for (int to : toAll ? group.members() : group.members().subList(0, 1)) {
      group.members().stream()
          .filter(from -> from != to)
          .forEach(from -> send(0, from, to, whole(group)));
    }
    leave(group.members().getFirst(), whole(group));
  }

  /** Merges pairs until a power of two is left, and gives those. */
  private List<Integer> folded(Group group, boolean toAll) {
    List<Integer> members = group.members();
    int pairs = members.size() - Integer.highestOneBit(members.size());
    List<Integer> left = new ArrayList<>();
    for (int pair = 0; pair < pairs; pair++) {
      left.add(members.get(2 * pair));
      send(0, members.get(2 * pair + 1), left.getLast(), whole(group));
      copied.addAll(
          toAll ? messages(left.getLast(), members.get(2 * pair + 1), whole(group)) : List.of());
    }
    left.addAll(members.subList(2 * pairs, members.size()));
    return left;
  }

  /** Recursive doubling, to all. */
  private void butterfly(Group group) {
    List<Integer> members = folded(group, true);
    for (int step = 1; step < members.size(); step *= 2) {
      for (int place = 0; place < members.size(); place++) {
        send(step, members.get(place), members.get(place ^ step), whole(group));
      }
    }
    leave(members.getFirst(), whole(group));
  }

  /**
   * Partners each take half of what both have. For several reductions this is Siegel's simultaneous
   * minimum and maximum, and for a vector his overlapped histogram and p-recursive doubling.
   */
  private void halving(Group group) {
    List<Integer> members = folded(group, false);
    List<List<Share>> held = new ArrayList<>(Collections.nCopies(members.size(), whole(group)));
    for (int step = 1; step < members.size(); step *= 2) {
      for (int low = 0; low < members.size(); low++) {
        if ((low & step) == 0) {
          List<List<Share>> halves = halves(held.get(low));
          send(step, members.get(low), members.get(low + step), halves.get(1));
          send(step, members.get(low + step), members.get(low), halves.get(0));
          held.set(low, halves.get(0));
          held.set(low + step, halves.get(1));
        }
      }
    }
    for (int place = 0; place < members.size(); place++) {
      leave(members.get(place), held.get(place));
    }
  }

  private static List<List<Share>> halves(List<Share> shares) {
    if (shares.size() == 1) {
      Share share = shares.getFirst();
      Box box = share.box();
      for (int axis = 0; axis < box.rank(); axis++) {
        if (box.extent(axis) > 1) {
          long middle = box.stop(axis) - box.extent(axis) / 2;
          return Stream.of(
                  box.with(axis, box.start(axis), middle), box.with(axis, middle, box.stop(axis)))
              .map(half -> List.of(new Share(share.merge(), half)))
              .toList();
        }
      }
    }
    int half = Math.ceilDiv(shares.size(), 2);
    return List.of(shares.subList(0, half), shares.subList(half, shares.size()));
  }

  List<Round> rounds() {
    List<Round> rounds = new ArrayList<>();
    merged
        .values()
        .forEach(messages ->
            rounds.add(new Round.Fixed(messages, load(merges, messages, 1), this::merge)));
    rounds.add(new Round.Fixed(copied, Load.NONE, copying(merges)));
    return rounds;
  }

  /** That of the busiest receiver, which merges each state that it gets so many times. */
  static Load load(List<Merge> merges, List<Message> messages, int times) {
    Map<Integer, Double> operations = new HashMap<>();
    for (Merge merge : merges) {
      double each = merge.operations(Box.whole(Shape.SCALAR)) * times;
      messages.stream()
          .filter(message -> message.variable().equals(merge.parts().getFirst()))
          .forEach(message ->
              operations.merge(message.to(), each * (double) message.box().size(), Double::sum));
    }
    return new Load(operations.values().stream().max(Double::compare).orElse(0.0), 0);
  }

  private void merge(Processor processor, List<Parcel> inbox) {
    for (Merge merge : merges) {
      merge
          .received(inbox)
          .forEach((box, states) -> {
            states.put(processor.number(), merge.read(processor, box));
            merge.write(processor, box, merge.all(processor, box, List.copyOf(states.values())));
          });
    }
  }

  /** For a round whose states take the place of the receiver's. */
  static BiConsumer<Processor, List<Parcel>> copying(List<Merge> merges) {
    return (processor, inbox) ->
        merges.forEach(merge ->
            merge
                .received(inbox)
                .forEach(
                    (box, states) -> merge.write(processor, box, states.firstEntry().getValue())));
  }
}
