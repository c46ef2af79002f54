package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Target;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.ScalarType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Reductions. Each lane takes a share of a result's elements, and the lanes are merged in local
 * memory. Where there are too few results to fill a device, groups leave partial states for another
 * launch. The order follows from the shapes and layouts, so a result is the same on every run.
 */
final class ReductionCode {
  /** Rounding error grows with a lane's share. */
  private static final int MAX_SHARE = 512;

  private static final int MIN_SHARE = 16;
  private static final int SHORT = 64;
  private static final int LINES = 64;
  private static final int MANY_RESULTS = Code.FULL_GRID * THREADS / 4;

  /** The elements of one launch. */
  private interface Elements {
    /** The next state, after the element of a result at {@code index}. */
    List<String> step(Site result, String index, List<String> state, boolean isInHead);

    Site result(Source source, String position);

    int head();
  }

  private final Code code;
  private final Fused body;
  private final Monoid monoid;
  private final List<ScalarType> types;
  private final List<Buffer> results;
  private final long count;

  private ReductionCode(Code code, Fused body, Monoid monoid, List<Buffer> results) {
    this.code = code;
    this.body = body;
    this.monoid = monoid;
    this.types = monoid.state();
    this.results = results;
    this.count = results.getFirst().shape().size();
  }

  static void add(
      Code code, Fused body, List<Integer> reduced, Monoid monoid, List<Buffer> results) {
    List<Integer> kept = body.shape().axesOtherThan(reduced);
    ReductionCode reduction = new ReductionCode(code, body, monoid, results);
    Elements elements =
        new Elements() {
          @Override
          public Site result(Source source, String position) {
            return Site.origin(source).at(body, kept, position);
          }

          @Override
          public List<String> step(
              Site result, String index, List<String> state, boolean isInHead) {
            return FormulaCode.write(
                result.source(),
                isInHead ? monoid.steps().any() : monoid.steps().laterInOrder(),
                state,
                result.at(body, reduced, index).evaluate(body));
          }

          @Override
          public int head() {
            return monoid.steps().head();
          }
        };
    reduction.pass(elements, body.shape().select(reduced).size(), runsAlong(body, reduced, kept));
  }

  /** Whether neighbours in the largest operand go to one result. */
  private static boolean runsAlong(Fused body, List<Integer> reduced, List<Integer> kept) {
    return body.streams().stream()
        .filter(operand -> operand.buffer() != null)
        .max(
            Comparator.comparingDouble(operand -> Objects.requireNonNull(operand.buffer()).bytes()))
        .map(
            operand -> leastStride(operand.layout(), reduced) < leastStride(operand.layout(), kept))
        .orElse(true);
  }

  private static long leastStride(Layout layout, List<Integer> axes) {
    return axes.stream()
        .mapToLong(axis -> Math.abs(layout.stride(axis)))
        .filter(stride -> stride > 0)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  private Team team(long length, boolean runsAlong) {
    boolean fitsLocally = Types.bytes(types) * THREADS <= Target.LOCAL_BYTES;
    if (!monoid.commutes()
        || !fitsLocally
        || length <= MIN_SHARE
        || (length <= SHORT && count >= SHORT)) {
      return Team.across(THREADS);
    }
    if (runsAlong || count == 1) {
      int lanes =
          Integer.highestOneBit(Math.clamp(length / (count < THREADS ? 4 : MIN_SHARE), 8, THREADS));
      return new Team(lanes, THREADS / lanes, true);
    }
    return Team.across(count <= LINES ? (int) count : count >= MANY_RESULTS ? THREADS : LINES);
  }

  private void pass(Elements elements, long length, boolean runsAlong) {
    Team team = team(length, runsAlong);
    long bands = Math.ceilDiv(count, team.lines());
    long share = Math.ceilDiv(length, team.lanes());
    long wanted =
        !monoid.commutes() || share <= 2 * MIN_SHARE
            ? 1
            : Math.max(
                Math.ceilDiv(share, MAX_SHARE),
                Math.min(Code.FULL_GRID / bands, share / MIN_SHARE));
    long span = Math.ceilDiv(share, wanted) * team.lanes();
    long splits = Math.ceilDiv(length, span);
    List<Buffer> targets =
        splits == 1
            ? results
            : types.stream().map(type -> code.newScratch(type, Shape.of(splits, count))).toList();

    Source source = code.source();
    Source.Split group = source.split("g", bands);
    String result = source.index("%s * %s + %s", group.low(), team.lines(), team.line());
    String isActive =
        source.condition("%s && %s < %s", team.isMember(), result, source.number(count));
    List<String> state =
        source.variables(
            types, Site.origin(source).feed(body, monoid.identity(), List.of(), List.of()));
    source.when(
        isActive,
        () ->
            accumulate(
                elements,
                elements.result(source, result),
                team,
                group.high(),
                span,
                length,
                state));
    mergeLanes(source, team, isActive, state);
    source.when(
        "%s && %s == 0".formatted(isActive, team.lane()),
        () -> {
          List<String> values =
              splits == 1 ? FormulaCode.write(source, monoid.finish(), state) : state;
          for (int i = 0; i < targets.size(); i++) {
            source.line(
                "%s[%s * %s + %s] = %s;",
                source.writing(targets.get(i)),
                group.high(),
                source.number(count),
                result,
                values.get(i));
          }
        });
    code.launch(source, bands * splits);
    code.note(
        "%s for each result%s",
        team.lanes() == 1 ? "1 thread" : team.lanes() + " threads",
        splits == 1 ? "" : ", in each of " + splits + " parts");
    if (splits > 1) {
      pass(partial(targets), splits, false);
    }
  }

  private void accumulate(
      Elements elements,
      Site result,
      Team team,
      String split,
      long span,
      long length,
      List<String> state) {
    Source source = result.source();
    String start = source.index("%s * %s", split, source.number(span));
    String end =
        source.index("min(%s + %s, (ix) %s)", start, source.number(span), source.number(length));
    String first = source.index("%s + %s", start, team.lane());
    String later = source.index("%s + %s", first, elements.head() * team.lanes());
    if (elements.head() > 0) {
      source.loop(
          first,
          "min(%s, %s)".formatted(later, end),
          team.lanes(),
          index -> source.assign(types, state, elements.step(result, index, state, true)));
    }
    if (body.operations() <= SHORT) {
      source.line("#pragma unroll 4");
    }
    source.loop(
        later,
        end,
        team.lanes(),
        index -> source.assign(types, state, elements.step(result, index, state, false)));
  }

  private void mergeLanes(Source source, Team team, String isActive, List<String> state) {
    if (team.lanes() == 1) {
      return;
    }
    List<String> shared = source.locals(types, THREADS);
    source.assign(types, Source.at(shared, "t"), state);
    source.block(
        "for (int far = %s; far > 0; far /= 2)".formatted(Integer.highestOneBit(team.lanes() - 1)),
        () -> {
          source.barrier();
          source.when(
              "%1$s && %2$s < far && %2$s + far < %3$s"
                  .formatted(isActive, team.lane(), team.lanes()),
              () -> {
                source.assign(
                    types,
                    state,
                    merge(source, state, Source.at(shared, "t + far * " + team.laneDistance())));
                source.assign(types, Source.at(shared, "t"), state);
              });
        });
  }

  private List<String> merge(Source source, List<String> left, List<String> right) {
    return Site.origin(source)
        .feed(body, monoid.merge(), Lists.joined(types, types), Lists.joined(left, right));
  }

  private Elements partial(List<Buffer> states) {
    return new Elements() {
      @Override
      public Site result(Source source, String position) {
        return Site.origin(source).with(1, position);
      }

      @Override
      public List<String> step(Site result, String index, List<String> state, boolean isInHead) {
        Source source = result.source();
        String offset = result.with(0, index).offset(Layout.dense(states.getFirst().shape()));
        return merge(
            source, state, Source.at(states.stream().map(source::reading).toList(), offset));
      }

      @Override
      public int head() {
        return 0;
      }
    };
  }
}
