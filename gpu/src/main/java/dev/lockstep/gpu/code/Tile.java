package dev.lockstep.gpu.code;

import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Rows of a team's lines in local memory. Threads move rows to and from the device's memory in
 * turns, which keeps those accesses together, and between the two each lane works on a run of its
 * own.
 *
 * @param run rows for each lane; odd, so that the lanes are in different banks
 */
record Tile(Team team, int run) {
  int rows() {
    return team.lanes() * run;
  }

  /** Where a row of the thread's line is. */
  String slot(String row) {
    return "(%s) * %s + %s".formatted(row, team.lines(), team.line());
  }

  /** The thread's turns among the first {@code count} rows, which are at most {@code most}. */
  void inTurns(Source source, int most, String count, Consumer<String> body) {
    source.repeat(
        Math.ceilDiv(most, team.lanes()),
        k -> {
          String row = source.index("%s * %s + %s", k, team.lanes(), team.lane());
          source.when(row + " < " + count, () -> body.accept(row));
        });
  }

  /** The thread's own run, among the first {@code count} rows. */
  void inRun(Source source, String count, Consumer<String> body) {
    source.repeat(
        run,
        k -> {
          String row = source.index("%s * %s + %s", team.lane(), run, k);
          source.when(row + " < " + count, () -> body.accept(row));
        });
  }

  /**
   * Fills local arrays. Every load is made before the first store, so that they overlap; a turn
   * past the end loads the last row again.
   */
  void fill(
      Source source,
      int most,
      String count,
      List<ScalarType> types,
      List<String> arrays,
      Function<String, List<String>> load) {
    int turns = Math.ceilDiv(most, team.lanes());
    source.when(
        count + " > 0",
        () -> {
          List<String> held = source.privates(types, turns);
          UnaryOperator<String> row =
              k ->
                  source.index(
                      "min((ix) (%s * %s + %s), %s - 1)", k, team.lanes(), team.lane(), count);
          source.repeat(
              turns, k -> source.assign(types, Source.at(held, k), load.apply(row.apply(k))));
          source.repeat(
              turns,
              k -> source.assign(types, Source.at(arrays, slot(row.apply(k))), Source.at(held, k)));
        });
    source.barrier();
  }

  /** The longest odd run up to {@code most}, and at least one. */
  static int oddRun(long most) {
    return (int) (Math.max(1, most) - 1) | 1;
  }
}
