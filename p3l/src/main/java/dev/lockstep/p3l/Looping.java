package dev.lockstep.p3l;

import dev.lockstep.DType;
import dev.lockstep.Iteration;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Monitors;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Feedback;
import dev.lockstep.p3l.Syntax.Literal;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Sequential;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A loop, as a graph loop. Its state is the inputs that are fed back, the outputs that are not, and
 * whether it is done. Inside a map, a virtual processor that is done repeats its last turn, which
 * is known to be safe, while the others go on.
 */
final class Looping {
  private final Interpreter interpreter;
  private final Activation start;
  private final Syntax.Repetition loop;
  private final @Nullable Definition condition;
  private final Processors processors;

  /** For each part of the state before the last two, what it becomes. */
  private final List<Name> carried = new ArrayList<>();

  private final List<NdArray> first = new ArrayList<>();

  /** Null if the count is known now, or there is none. */
  private final @Nullable NdArray counts;

  private final long limit;

  Looping(
      Interpreter interpreter,
      Activation start,
      Syntax.Repetition loop,
      @Nullable Definition condition) {
    this.interpreter = interpreter;
    this.start = start;
    this.loop = loop;
    this.condition = condition;
    this.processors = start.processors;
    for (Feedback each : loop.feedback()) {
      carried.add(each.result());
      first.add(processors.spread(start.get(each.input())));
    }
    for (Declaration out : start.module.outs()) {
      if (partOf(out) < 0) {
        carried.add(out.name());
        int fed = carried.stream().map(Name::text).toList().indexOf(out.name().text());
        first.add(
            fed < first.size()
                ? first.get(fed).astype(out.type().dtype)
                : Lockstep.zeros(out.type().dtype, processors.shape(out.shape(start.sizes))));
      }
    }
    Argument times = loop.times();
    boolean isKnown = times instanceof Literal || processors.equals(Processors.ONE);
    this.counts =
        times == null || isKnown ? null : processors.spread(start.get(times)).astype(DType.I64);
    this.limit =
        times != null && isKnown ? Math.max(0, start.get(times).getLong()) : Long.MAX_VALUE;
  }

  private int partOf(Declaration out) {
    return IntStream.range(
            processors.depth() > 0 && mayEndApart() ? loop.feedback().size() : 0, carried.size())
        .filter(i ->
            carried.get(i).text().equals(out.name().text())
                && first.get(i).dtype() == out.type().dtype)
        .findFirst()
        .orElse(-1);
  }

  private boolean mayEndApart() {
    return condition != null || !(loop.times() instanceof Literal);
  }

  private boolean stopsItself() {
    return condition != null || counts != null;
  }

  List<NdArray> results() {
    List<NdArray> state = new ArrayList<>(first);
    if (counts != null) {
      state.add(counts);
    }
    if (stopsItself()) {
      state.add(counts != null ? counts.le(0) : Lockstep.zeros(DType.BOOL, processors.shape()));
    }
    List<NdArray> last = isEager(start.module) ? stepped(state) : iterated(state);
    return start.module.outs().stream().map(out -> last.get(partOf(out))).toList();
  }

  private boolean isEager(Definition module) {
    return module.construct() instanceof Sequential
        ? interpreter.bodyOf(module).isEager()
        : module.construct().calls().stream().anyMatch(call -> isEager(call.callee()));
  }

  private List<NdArray> iterated(List<NdArray> state) {
    Iteration iteration = Lockstep.iterate(state.toArray(new NdArray[0])).times(limit);
    return (stopsItself()
            ? iteration.until(
                each -> processors.depth() == 0 ? each.getLast() : each.getLast().all())
            : iteration)
        .applyAll(each -> turn(each, processors.traced()));
  }

  /** For a body that cannot be part of a graph. */
  private List<NdArray> stepped(List<NdArray> initial) {
    List<NdArray> state = initial;
    try (Monitors.Progress progress = Monitors.loop(limit)) {
      for (long turn = 1;
          turn <= limit && !(stopsItself() && state.getLast().all().getBoolean());
          turn++) {
        state = turn(state, processors);
        Lockstep.eval(state.toArray(new NdArray[0]));
        progress.turned(turn);
      }
    }
    return state;
  }

  private List<NdArray> turn(List<NdArray> state, Processors inside) {
    List<String> fed = loop.feedback().stream().map(each -> each.input().text()).toList();
    List<NdArray> inputs =
        start.module.ins().stream()
            .map(in ->
                fed.contains(in.name().text())
                    ? state.get(fed.indexOf(in.name().text()))
                    : start.get(in.name()))
            .toList();
    Activation own = new Activation(start.module, inputs, inside);
    interpreter.callInOrder(own);
    List<NdArray> next = new ArrayList<>();
    for (Name name : carried) {
      next.add(processors.spread(own.get(name)).astype(state.get(next.size()).dtype()));
    }
    if (!stopsItself()) {
      return next;
    }
    NdArray done =
        condition == null
            ? state.getLast()
            : processors.spread(
                interpreter
                    .call(
                        condition,
                        condition.ins().stream().map(in -> own.get(in.name())).toList(),
                        inside)
                    .getFirst());
    if (counts != null) {
      next.add(state.get(next.size()).minus(1));
      done = done.or(next.getLast().le(0));
    }
    next.add(done);
    for (int i = 0; i < next.size() && processors.depth() > 0; i++) {
      NdArray stays =
          Processors.inserted(
              i < fed.size() ? done.or(state.getLast()) : state.getLast(),
              processors.depth(),
              next.get(i).ndim() - processors.depth());
      next.set(i, Lockstep.where(stays, state.get(i), next.get(i)));
    }
    return next;
  }
}
