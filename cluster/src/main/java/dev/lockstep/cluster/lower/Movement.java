package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Message;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Emits the collectives that move an array, and is the optimiser of those. In Danelutto's plain
 * translation, each construct scatters its inputs from the root and gathers its results there. The
 * optimiser puts each gather off until the root needs it, so that it cancels against the next
 * scatter or joins it; it sends nothing twice; and it moves what a loop does not change out of the
 * loop.
 */
final class Movement {
  /** With more messages than this, everything goes through the root. */
  static final int MOST_MESSAGES = 1 << 21;

  /** Up to this many processors may each send their block to all the others. */
  private static final int FEW = 64;

  private final Emitter out;
  private final Target target;
  private final boolean optimises;

  // Shared by all of a program: the copies of each array in other layouts, and what has been sent
  // of it.
  private final Map<Variable, List<Variable>> copies;
  private final Map<Variable, List<Needs>> delivered;

  Movement(Emitter out) {
    this(out, new HashMap<>(), new HashMap<>());
  }

  private Movement(
      Emitter out, Map<Variable, List<Variable>> copies, Map<Variable, List<Needs>> delivered) {
    this.out = out;
    this.target = out.target;
    this.optimises = target.options.optimises();
    this.copies = copies;
    this.delivered = delivered;
  }

  Movement in(Emitter inner) {
    return new Movement(inner, copies, delivered);
  }

  /** Where a construct leaves its result. */
  Variable settled(Variable result) {
    if (!optimises && result.shape().size() == 1 && out.isInLoop()) {
      return everywhere(result);
    }
    return optimises || !result.layout().isInPieces()
        ? result
        : moved(result, Layout.atRoot(result.shape()), false);
  }

  Variable output(Variable variable, Layout layout) {
    return moved(variable, layout, true);
  }

  Variable everywhere(Variable variable) {
    return moved(variable, Layout.everywhere(variable.shape()));
  }

  /** A variable whose blocks are just those of the layout. */
  Variable moved(Variable variable, Layout layout) {
    return moved(variable, layout, isInput(variable) && layout.isInPieces());
  }

  private boolean isInput(Variable variable) {
    return optimises && variable.layout().isAtRoot() && out.isInput(variable);
  }

  private Variable moved(Variable variable, Layout layout, boolean isLoading) {
    if (variable.layout().placesAs(layout)) {
      return variable;
    }
    List<Variable> known =
        optimises ? copies.computeIfAbsent(variable, _ -> new ArrayList<>()) : new ArrayList<>();
    for (Variable copy : known) {
      if (copy.layout().placesAs(layout)) {
        return copy;
      }
    }
    Emitter home = homeOf(variable);
    Variable copy = home.variable(variable.type(), layout);
    Work keep =
        Work.of(
            Load.NONE,
            processor ->
                processor.set(
                    copy,
                    layout.boxesOf(processor.number()).stream()
                        .map(box -> processor.read(variable, box))
                        .toList()));
    deliver(variable, Needs.of(layout, target.processors), isLoading);
    home.call("keep", keep, List.of(variable, copy));
    known.add(copy);
    return copy;
  }

  /** A variable of the same array, of which each processor has the boxes that it needs. */
  Variable fetched(Variable variable, Needs needs) {
    Variable source = variable;
    if (variable.layout().isAtRoot()) {
      Layout usual = target.layoutOf(variable.shape());
      boolean isMuch =
          2 * needs.total() > (double) variable.shape().size() && !isAllOrNothing(variable, needs);
      if (!isMuch && usual.isInPieces()) {
        deliver(
            variable,
            needs,
            isInput(variable) && needs.total() <= (double) variable.shape().size());
        return variable;
      }
      source = moved(variable, usual);
    }
    deliver(source, needs, false);
    return source;
  }

  private Emitter homeOf(Variable variable) {
    return optimises ? out.homeOf(variable) : out;
  }

  private static boolean isAllOrNothing(Variable variable, Needs needs) {
    return IntStream.range(0, needs.end())
        .mapToLong(needs::sizeAt)
        .allMatch(size -> size == 0 || size == variable.shape().size());
  }

  private void deliver(Variable variable, Needs needs, boolean isLoading) {
    if (variable.layout().isEverywhere()) {
      return;
    }
    List<Needs> earlier =
        optimises ? delivered.computeIfAbsent(variable, _ -> new ArrayList<>()) : new ArrayList<>();
    boolean isWhole = isAllOrNothing(variable, needs);
    boolean isForMany = needs.total() > (double) FEW * variable.shape().size();
    List<Message> messages =
        isWhole && isForMany && variable.layout().isInPieces()
            ? null
            : messages(variable, needs, earlier);
    List<Phase> phases = new ArrayList<>();
    Kind kind = kind(variable, needs, isWhole, messages == null);
    if (messages == null) {
      Needs atRoot = Needs.of(Layout.atRoot(variable.shape()), target.processors);
      phases.add(new Round.Fixed(Objects.requireNonNull(messages(variable, atRoot, earlier))));
      messages = new ArrayList<>();
      for (int to = 1; to < target.processors; to++) {
        for (Box box : needs.at(to)) {
          messages.add(new Message(Layout.ROOT, to, variable, box));
        }
      }
    }
    earlier.add(needs);
    if (!messages.isEmpty()) {
      Option<List<Round>> way =
          target.cheapest(
              Choice.ROUTE,
              Routing.ways(messages, variable.layout().columns(), target),
              rounds -> rounds);
      phases.addAll(way.value());
      homeOf(variable).collective(kind, way.name(), phases, List.of(variable), isLoading);
    }
  }

  /** From the owners, for what a processor has not been sent yet; or null if they are too many. */
  static @Nullable List<Message> messages(Variable variable, Needs needs, List<Needs> earlier) {
    List<Message> messages = new ArrayList<>();
    Layout layout = variable.layout();
    for (int to = 0; to < needs.end(); to++) {
      for (Box box : needs.at(to)) {
        for (int place : layout.overlapping(box)) {
          Layout.Piece piece = layout.pieces().get(place);
          Box part = piece.box().intersection(box);
          if (piece.processor() != to && !wasSent(earlier, to, part)) {
            messages.add(new Message(piece.processor(), to, variable, part));
          }
        }
      }
      if (messages.size() > MOST_MESSAGES) {
        return null;
      }
    }
    return messages;
  }

  private static boolean wasSent(List<Needs> earlier, int to, Box box) {
    return earlier.stream().anyMatch(needs -> box.holderAmong(needs.at(to)) != null);
  }

  private static Kind kind(Variable variable, Needs needs, boolean isWhole, boolean throughRoot) {
    double size = (double) variable.shape().size();
    if (variable.layout().isAtRoot()) {
      return isWhole && needs.total() > size
          ? Kind.BROADCAST
          : needs.total() > size ? Kind.MULTICAST : Kind.SCATTER;
    }
    if (isWhole) {
      return needs.total() > size ? Kind.GATHER_BROADCAST : Kind.GATHER;
    }
    if (throughRoot) {
      return Kind.GATHER_SCATTER;
    }
    return isHalo(variable.layout(), needs)
        ? Kind.STENCIL_GATHER
        : needs.total() >= 2 * size ? Kind.MULTICAST : Kind.ALL_TO_ALL;
  }

  /**
   * Whether a processor near the middle needs most of its own block, and little more than its
   * neighbours'.
   */
  private static boolean isHalo(Layout layout, Needs needs) {
    Shape shape = layout.shape();
    Box middle =
        Box.of(
            shape.rank(),
            axis -> (shape.extent(axis) - 1) / 2,
            axis -> (shape.extent(axis) + 1) / 2);
    Layout.Piece own = layout.pieces().get(layout.overlapping(middle)[0]);
    double kept =
        layout.pieces().stream()
            .mapToDouble(piece ->
                needs.at(piece.processor()).stream()
                    .mapToDouble(box -> (double) box.intersection(piece.box()).size())
                    .sum())
            .sum();
    if (2 * kept <= (double) shape.size()
        || (needs.sizeAt(own.processor()) <= own.box().size()
            && needs.total() >= 1.5 * (double) shape.size())) {
      return false;
    }
    return needs.at(own.processor()).stream()
        .anyMatch(box ->
            2 * box.intersection(own.box()).size() > own.box().size()
                && IntStream.range(0, box.rank())
                    .allMatch(axis -> box.extent(axis) <= 3 * own.box().extent(axis))
                && IntStream.range(0, box.rank())
                    .noneMatch(axis ->
                        box.extent(axis) == shape.extent(axis)
                            && box.extent(axis) >= 2 * own.box().extent(axis)));
  }
}
