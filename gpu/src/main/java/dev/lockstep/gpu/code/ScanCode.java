package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.ScanOrder;
import dev.lockstep.plan.Target;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Scans. A group walks along its lines tile by tile: each lane adds up its run, the lanes' totals
 * are scanned by doubling, and each lane scans its run from there. Long lines are cut into chunks,
 * whose totals take a launch of their own and are scanned in the same way. No group ever waits for
 * another, which OpenCL would not promise to allow.
 */
final class ScanCode {
  private static final int MAX_RUN = 11;
  private static final int MAX_LINES = 64;
  private static final int TILES_IN_ONE_CHUNK = 4;

  private final Code code;
  private final Sequence sequence;
  private final List<ScalarType> types;
  private final ScanOrder order;
  private final long lines;
  private final Team team;
  private final Tile tile;
  private final long bands;
  private final long span;
  private final long chunks;

  private ScanCode(Code code, Sequence sequence, ScanOrder order) {
    this.code = code;
    this.sequence = sequence;
    this.types = sequence.state();
    this.order = order;
    this.lines = order.outer() * order.inner();
    int each = Types.bytes(sequence.elements()) + Types.bytes(unshared());
    // Wide tuples leave room for only some of the threads.
    int threads = Math.clamp(Target.LOCAL_BYTES / (each + Types.bytes(types)), 1, THREADS);
    int side =
        order.inSequence() ? threads : (int) Math.min(order.inner(), Math.min(threads, MAX_LINES));
    this.team = new Team(threads / side, side, false);
    int fitting = (Target.LOCAL_BYTES / threads - Types.bytes(types)) / each;
    this.tile =
        new Tile(
            team,
            Tile.oddRun(
                Math.min(
                    Math.min(MAX_RUN, fitting), Math.ceilDiv(order.length(), team.lanes()) + 1)));
    this.bands = Math.ceilDiv(lines, team.lines());
    long tiles = Math.ceilDiv(order.length(), tile.rows());
    boolean isWhole =
        order.inSequence() || tiles <= TILES_IN_ONE_CHUNK || bands >= Code.FULL_GRID / 4;
    this.span = Math.ceilDiv(tiles, isWhole ? 1 : Code.FULL_GRID / bands) * tile.rows();
    this.chunks = Math.ceilDiv(order.length(), span);
  }

  static ScanOrder line(long length) {
    return new ScanOrder(1, length, 1, false, false);
  }

  static void add(Code code, Sequence sequence, ScanOrder order) {
    new ScanCode(code, sequence, order).add();
  }

  /** The results that cannot take the place of an element of their type. */
  private List<ScalarType> unshared() {
    List<ScalarType> results = new ArrayList<>(sequence.results());
    sequence.elements().forEach(results::remove);
    return results;
  }

  private void add() {
    if (!(sequence instanceof Sequence.Carries)) {
      code.note(
          order.inSequence()
              ? "a thread for each line, in sequence"
              : "a scan in tiles of "
                  + tile.rows()
                  + (chunks == 1 ? "" : ", after the totals of " + chunks + " chunks"));
    }
    if (chunks == 1) {
      pass(List.of(), List.of());
      return;
    }
    List<Buffer> totals = newStates();
    List<Buffer> carries = newStates();
    pass(List.of(), totals);
    add(
        code,
        new Sequence.Carries(sequence, totals, carries),
        new ScanOrder(1, chunks, lines, false, false));
    pass(carries, List.of());
  }

  private List<Buffer> newStates() {
    return types.stream().map(type -> code.newScratch(type, Shape.of(chunks, lines))).toList();
  }

  /** Stores each chunk's total, if there are buffers for that, and otherwise the results. */
  private void pass(List<Buffer> carries, List<Buffer> totals) {
    Source source = code.source();
    Source.Split group = source.split("g", bands);
    String line = source.index("%s * %s + %s", group.low(), team.lines(), team.line());
    String isActive =
        source.condition("%s && %s < %s", team.isMember(), line, source.number(lines));
    String chunk =
        source.index(
            "%s * %s + min(%s, (ix) %s)",
            group.high(), source.number(lines), line, source.number(lines - 1));
    Source.Split place = source.split(line, order.inner());
    String origin =
        source.index(
            "%s * %s + %s + %s",
            place.high(),
            source.number(order.line()),
            place.low(),
            source.number(order.reverse() ? order.line() - order.inner() : 0));
    String stride = source.number(order.reverse() ? -order.inner() : order.inner());
    List<String> carry =
        source.variables(
            types,
            carries.isEmpty()
                ? sequence.identity(source)
                : Source.at(carries.stream().map(source::reading).toList(), chunk));
    String start = source.index("%s * %s", group.high(), source.number(span));
    String end =
        source.index(
            "min(%s + %s, (ix) %s)", start, source.number(span), source.number(order.length()));
    source.loop(
        start,
        end,
        tile.rows(),
        first -> {
          String count =
              source.index("%s ? min(%s - %s, (ix) %s) : 0", isActive, end, first, tile.rows());
          scanTile(
              source,
              count,
              row -> source.index("%s + (%s + %s) * %s", origin, first, row, stride),
              carry,
              totals.isEmpty());
        });
    if (!totals.isEmpty()) {
      source.when(
          "%s && %s == 0".formatted(isActive, team.lane()),
          () ->
              source.assign(
                  types, Source.at(totals.stream().map(source::writing).toList(), chunk), carry));
    }
    code.launch(source, bands * chunks);
  }

  private void scanTile(
      Source source,
      String count,
      UnaryOperator<String> position,
      List<String> carry,
      boolean storesResults) {
    List<String> elements = source.locals(sequence.elements(), (long) team.size() * tile.run());
    tile.fill(
        source,
        tile.rows(),
        count,
        sequence.elements(),
        elements,
        row -> sequence.load(source, position.apply(row)));
    List<String> state =
        order.inSequence() ? carry : stateBeforeRun(source, count, elements, carry);
    if (storesResults) {
      List<String> results = resultArrays(source, elements);
      tile.inRun(
          source,
          count,
          row ->
              source.assign(
                  Lists.joined(types, sequence.results()),
                  Lists.joined(state, Source.at(results, tile.slot(row))),
                  sequence.turn(source, state, Source.at(elements, tile.slot(row)))));
      source.barrier();
      tile.inTurns(
          source,
          tile.rows(),
          count,
          row ->
              sequence.store(
                  source,
                  position.apply(row),
                  source.variables(sequence.results(), Source.at(results, tile.slot(row)))));
    }
    source.barrier();
  }

  /** It also moves the carry past the tile. */
  private List<String> stateBeforeRun(
      Source source, String count, List<String> elements, List<String> carry) {
    List<String> total = source.variables(types, sequence.identity(source));
    tile.inRun(
        source,
        count,
        row ->
            source.assign(
                types, total, sequence.step(source, total, Source.at(elements, tile.slot(row)))));
    List<String> totals = source.locals(types, team.size());
    Runnable publish =
        () -> {
          source.when(team.isMember(), () -> source.assign(types, Source.at(totals, "t"), total));
          source.barrier();
        };
    publish.run();
    source.block(
        "for (int far = 1; far < %s; far *= 2)".formatted(team.lanes()),
        () -> {
          source.when(
              team.isMember() + " && " + team.lane() + " >= far",
              () ->
                  source.assign(
                      types,
                      total,
                      sequence.merge(
                          source, Source.at(totals, "t - far * " + team.lines()), total)));
          source.barrier();
          publish.run();
        });
    List<String> before = source.variables(types, carry);
    source.when(
        team.isMember() + " && " + team.lane() + " > 0",
        () ->
            source.assign(
                types,
                before,
                sequence.merge(source, carry, Source.at(totals, "t - " + team.lines()))));
    source.assign(
        types,
        carry,
        sequence.merge(
            source, carry, Source.at(totals, tile.slot(Integer.toString(team.lanes() - 1)))));
    return before;
  }

  private List<String> resultArrays(Source source, List<String> elements) {
    List<String> free = new ArrayList<>(elements);
    List<ScalarType> freeTypes = new ArrayList<>(sequence.elements());
    List<String> arrays = new ArrayList<>();
    for (ScalarType type : sequence.results()) {
      int same = freeTypes.indexOf(type);
      arrays.add(
          same < 0
              ? source.locals(List.of(type), (long) team.size() * tile.run()).getFirst()
              : free.remove(same));
      freeTypes.remove(type);
    }
    return arrays;
  }
}
