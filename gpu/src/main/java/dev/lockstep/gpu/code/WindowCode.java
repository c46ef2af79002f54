package dev.lockstep.gpu.code;

import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Target;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Wide windows along an axis, from a tile in local memory. Each lane has a run of neighbouring
 * windows. They share a middle, which is mostly the totals of other lanes' runs; before it comes a
 * suffix of the lane's own run, and after it a prefix of what follows.
 */
final class WindowCode {
  private static final int MAX_RUN = 15;
  private static final int MAX_LINES = 32;

  private final Kernel.Blocks kernel;
  private final Source source;
  private final List<ScalarType> types;
  private final int width;
  private final Tile tile;
  private final Varying varying;

  private WindowCode(Source source, Kernel.Blocks kernel) {
    this.source = source;
    this.kernel = kernel;
    this.types = kernel.merge().resultTypes();
    this.width = (int) kernel.width();
    this.varying = new Varying(kernel.body(), types.size());
    this.tile = tile();
  }

  /** Long runs matter more than many lines. */
  private Tile tile() {
    int lines = (int) Math.min(kernel.inner(), MAX_LINES);
    // The tiles of a line are about equally full.
    long each =
        Math.ceilDiv(
            kernel.body().shape().extent(kernel.axis()) - width + 1, Team.across(lines).lanes());
    long even = Math.ceilDiv(each, Math.ceilDiv(each, MAX_RUN)) | 1;
    Tile tile = new Tile(Team.across(lines), Tile.oddRun(Math.min(even, width - 1)));
    while ((long) (rowsOf(tile) + rowsOf(tile) / tile.run()) * lines * Types.bytes(types)
            > Target.LOCAL_BYTES
        && lines * tile.run() > 1) {
      boolean narrows = lines > 1 && (width > tile.rows() || tile.run() == 1);
      lines = narrows ? lines / 2 : lines;
      tile = new Tile(Team.across(lines), narrows ? tile.run() : tile.run() - 2);
    }
    return tile;
  }

  private int rowsOf(Tile tile) {
    return tile.rows() + width - 1;
  }

  static void add(Code code, Kernel.Blocks kernel) {
    WindowCode window = new WindowCode(code.source(), kernel);
    code.launch(window.source, window.write());
    code.note(
        "tiles of %s x %s in local memory, with %s windows for each thread",
        window.tile.rows(), window.tile.team().lines(), window.tile.run());
  }

  /** Gives the number of groups. */
  private long write() {
    Team team = tile.team();
    long inner = kernel.inner();
    long length = kernel.body().shape().extent(kernel.axis());
    long windows = length - width + 1;
    long bands = Math.ceilDiv(inner, team.lines());
    long tiles = Math.ceilDiv(windows, tile.rows());
    Source.Split band = source.split("g", bands);
    Source.Split along = source.split(band.high(), tiles);
    String column = source.index("%s * %s + %s", band.low(), team.lines(), team.line());
    String first = source.index("%s * %s", along.low(), tile.rows());
    String isActive =
        source.condition("%s && %s < %s", team.isMember(), column, source.number(inner));
    String count =
        source.index(
            "%s ? min(%s - %s, (ix) %s) : 0", isActive, source.number(windows), first, tile.rows());
    String rows = source.index("%s ? %s + %s : 0", isActive, count, width - 1);
    BiFunction<Long, String, String> position =
        (extent, row) ->
            source.index(
                "(%s * %s + %s + %s) * %s + %s",
                along.high(), source.number(extent), first, row, source.number(inner), column);

    List<String> elements = source.locals(types, (long) rowsOf(tile) * team.lines());
    tile.fill(
        source,
        rowsOf(tile),
        rows,
        types,
        elements,
        row -> varying.load(source, position.apply(length, row)));
    List<String> found = windows(elements, totals(elements, rows), count);
    source.barrier();
    tile.inRun(
        source,
        count,
        row ->
            source.assign(
                types,
                Source.at(elements, tile.slot(row)),
                Source.at(found, "%s - %s * %s".formatted(row, team.lane(), tile.run()))));
    source.barrier();
    tile.inTurns(
        source,
        tile.rows(),
        count,
        row ->
            source.assign(
                types,
                Source.at(
                    kernel.results().stream().map(source::writing).toList(),
                    position.apply(windows, row)),
                Source.at(elements, tile.slot(row))));
    return kernel.body().shape().size() / length / inner * tiles * bands;
  }

  /** Of each whole run, unless no window spans one. */
  private List<String> totals(List<String> elements, String rows) {
    int run = tile.run();
    if (width < 2 * run) {
      return List.of();
    }
    List<String> totals = source.locals(types, (long) (rowsOf(tile) / run) * tile.team().lines());
    source.loop(
        tile.team().lane(),
        rows + " / " + run,
        tile.team().lanes(),
        each -> {
          List<String> total =
              source.variables(types, Source.at(elements, tile.slot(each + " * " + run)));
          source.repeat(
              run - 1,
              k ->
                  append(
                      total,
                      Source.at(elements, tile.slot("%s * %s + 1 + %s".formatted(each, run, k)))));
          source.assign(types, Source.at(totals, tile.slot(each)), total);
        });
    source.barrier();
    return totals;
  }

  /** Private arrays of the lane's results. */
  private List<String> windows(List<String> elements, List<String> totals, String count) {
    int run = tile.run();
    String lane = tile.team().lane();
    List<String> found = source.privates(types, run);
    String own = source.index("%s * %s", lane, run);
    Function<String, List<String>> element =
        row -> Source.at(elements, tile.slot(own + " + " + row));
    source.when(
        own + " < " + count,
        () -> {
          List<String> suffix = source.variables(types, element.apply(Integer.toString(run - 1)));
          source.assign(types, Source.at(found, Integer.toString(run - 1)), suffix);
          source.repeat(
              run - 1,
              k -> {
                String row = (run - 2) + " - " + k;
                source.assign(types, suffix, merge(element.apply(row), suffix));
                source.assign(types, Source.at(found, row), suffix);
              });
          List<String> rest =
              source.variables(
                  types,
                  totals.isEmpty()
                      ? element.apply(Integer.toString(run))
                      : Source.at(totals, tile.slot(lane + " + 1")));
          if (!totals.isEmpty()) {
            source.loop(
                2,
                width / run,
                1,
                each -> append(rest, Source.at(totals, tile.slot(lane + " + " + each))));
          }
          int covered = totals.isEmpty() ? run + 1 : width / run * run;
          source.repeat(width - covered, k -> append(rest, element.apply(covered + " + " + k)));
          source.repeat(
              run,
              k ->
                  source.when(
                      "%s + %s < %s".formatted(own, k, count),
                      () -> {
                        source.when(
                            k + " > 0", () -> append(rest, element.apply((width - 1) + " + " + k)));
                        append(Source.at(found, k), rest);
                      }));
        });
    return found;
  }

  private void append(List<String> state, List<String> later) {
    source.assign(types, state, merge(state, later));
  }

  private List<String> merge(List<String> left, List<String> right) {
    return FormulaCode.write(source, kernel.merge(), left, varying.completed(source, right));
  }
}
