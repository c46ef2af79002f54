package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.cost.Prediction;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Writes a placed program out for people. */
final class Listing {
  private Listing() {}

  static String of(Placed placed, String engine, List<String> decisions) {
    List<String> lines = new ArrayList<>();
    lines.add("%d processors, on %s".formatted(placed.spmd().processors(), engine));
    list(placed.spmd().instructions(), placed.prediction(), "", lines);
    lines.addAll(decisions);
    return String.join("\n", lines);
  }

  private static void list(
      List<Instruction> instructions, Prediction prediction, String indent, List<String> lines) {
    for (Instruction instruction : instructions) {
      switch (instruction) {
        case Instruction.Call call when !call.name().equals("keep") -> {
          Variable result = call.variables().getLast();
          Counts counts = prediction.of(call).counts();
          lines.add(
              String.format(
                  Locale.ROOT,
                  "%scall %s, for %s %s: %,.0f operations, %s",
                  indent,
                  call.name(),
                  result.type(),
                  result.shape(),
                  counts.operations(),
                  Counts.time(counts.nanos())));
        }
        case Instruction.Collective collective ->
            lines.add(indent + describe(collective, prediction.of(collective).counts()));
        case Instruction.Loop loop -> {
          lines.add(
              indent
                  + (loop.stride() > 1
                      ? "repeat, " + loop.stride() + " turns at a time"
                      : loop.leftOverFrom() > 0 ? "repeat, for any turns left" : "repeat"));
          list(loop.body(), prediction, indent + "  ", lines);
        }
        default -> {}
      }
    }
  }

  private static String describe(Instruction.Collective collective, Counts counts) {
    Variable moved = collective.variables().getFirst();
    boolean isGuess = collective.phases().stream().anyMatch(Round.Routed.class::isInstance);
    boolean gathersAll =
        !collective.isLoading()
            && moved.layout().isInPieces()
            && (collective.kind() == Kind.GATHER
                || collective.kind() == Kind.GATHER_BROADCAST
                || (collective.kind() == Kind.GATHER_SCATTER
                    && !collective.algorithm().equals("edges")));
    return String.format(
        Locale.ROOT,
        "%s %s %s%s, by %s: %s%,d transfers, %,d messages, %,d hops, %s%s",
        collective.kind(),
        moved.type(),
        moved.shape(),
        moved.layout().isInPieces() ? " " + moved.layout() : "",
        collective.algorithm(),
        isGuess ? "about " : "",
        counts.transfers(),
        counts.messages(),
        counts.hops(),
        Counts.time(counts.nanos()),
        gathersAll ? "; this gathers the whole array in one place" : "");
  }
}
