package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Repeats;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows a method's control flow. Both sides of a branch are run, each under its condition, and
 * their states are merged where they meet. That is Siegel's masking, with selects for masks.
 */
final class Walker {
  /** Limits on unrolling. Past them a loop stays a loop, which is as fast and compiles sooner. */
  private static final int MAX_TURNS = 256;

  private static final int MAX_TERMS = 512;

  private static final int MAX_STEPS = 20_000;

  /** Unrolled, every element takes every turn, even if it could have left early. */
  private static final int MAX_TURNS_WITH_EXITS = 8;

  /** A state on its way to an instruction. */
  record Edge(int target, State state) {}

  private final Interpreter interpreter;
  private final Bytecode code;

  Walker(Interpreter interpreter, Bytecode code) {
    this.interpreter = interpreter;
    this.code = code;
  }

  /** The state at the exit, with only the result in its slots; or null if it always throws. */
  @Nullable State run(State entry) {
    BitSet all = new BitSet();
    all.set(0, code.exit());
    List<Edge> exits = region(all, 0, entry, false);
    return exits.isEmpty() ? null : Merger.join(exits.stream().map(Edge::state).toList());
  }

  /** Runs each instruction once, and gives the edges that leave or that go back to the header. */
  private List<Edge> region(BitSet members, int first, State entry, boolean isTurn) {
    Route start = entry.route;
    Map<Integer, List<State>> waiting = new HashMap<>(Map.of(first, List.of(entry)));
    List<Edge> leaving = new ArrayList<>();
    for (int at : code.flow.order) {
      List<State> arrivals = waiting.remove(at);
      if (arrivals == null) {
        continue;
      }
      State state = Merger.join(arrivals);
      if (waiting.isEmpty() && leaving.isEmpty()) {
        // Every element that entered is here, or has thrown.
        state.route = start;
      }
      BitSet loop = isTurn && at == first ? null : code.flow.loopAt(at);
      for (Edge edge : loop == null ? interpreter.step(code, at, state) : loop(loop, at, state)) {
        if (code.flow.isDoomed(edge.target())) {
          interpreter.throwsOn(edge.state());
        } else if (!members.get(edge.target()) || (isTurn && edge.target() == first)) {
          leaving.add(edge);
        } else {
          waiting.computeIfAbsent(edge.target(), _ -> new ArrayList<>()).add(edge.state());
        }
      }
    }
    return leaving;
  }

  /** One turn of a loop: the state that goes round again, if any, and those that leave. */
  private record Turn(@Nullable State again, List<Edge> exits) {}

  private Turn turn(BitSet body, int header, State state) {
    List<State> again = new ArrayList<>();
    List<Edge> exits = new ArrayList<>();
    for (Edge edge : region(body, header, state.copy(), true)) {
      if (edge.target() == header) {
        again.add(edge.state());
      } else {
        exits.add(edge);
      }
    }
    return new Turn(again.isEmpty() ? null : Merger.join(again), exits);
  }

  private List<Edge> loop(BitSet body, int header, State entry) {
    Expr thrownBefore = interpreter.throwing();
    int termsBefore = interpreter.builder.operations();
    int stepsBefore = interpreter.steps();
    List<Edge> exits = new ArrayList<>();
    State state = entry;
    for (int turns = 0;
        turns <= (exits.isEmpty() ? MAX_TURNS : MAX_TURNS_WITH_EXITS)
            && interpreter.builder.operations() - termsBefore <= MAX_TERMS
            && interpreter.steps() - stepsBefore <= MAX_STEPS;
        turns++) {
      Turn turn = turn(body, header, state);
      exits.addAll(turn.exits());
      if (turn.again() == null) {
        return exits;
      }
      state = turn.again();
    }
    State last = lastHeader(body, header, entry, thrownBefore);
    // One more turn takes each element out by its own exit, or to its exception.
    interpreter.resetThrowing(thrownBefore);
    return turn(body, header, last).exits();
  }

  /**
   * The state at the header when each element is there for the last time. What a turn changes
   * becomes a variable, and the turn is tried again until it changes nothing else.
   */
  private State lastHeader(BitSet body, int header, State entry, Expr thrownBefore) {
    Map<Expr, Expr> initials = new HashMap<>();
    for (State state = entry; ; ) {
      interpreter.resetThrowing(thrownBefore);
      State back = turn(body, header, state).again();
      if (back == null) {
        return entry;
      }
      Map<Expr, Repeats.Carried> carried = new LinkedHashMap<>();
      State general =
          Merger.zip(state, back, (now, next) -> variable(now, next, initials, carried));
      if (general.slots.equals(state.slots) && general.heap.equals(state.heap)) {
        Expr again = back.route.holds().and(interpreter.throwing().not());
        List<Expr> variables = List.copyOf(carried.keySet());
        List<Expr> lasts = Repeats.whileHolds(again, List.copyOf(carried.values()));
        return Merger.zip(
            state,
            state,
            (now, _) -> carried.containsKey(now) ? lasts.get(variables.indexOf(now)) : now);
      }
      state = general;
    }
  }

  /** Each place that changes gets a variable of its own. */
  private Expr variable(
      Expr now, Expr next, Map<Expr, Expr> initials, Map<Expr, Repeats.Carried> carried) {
    Expr initial = initials.get(now);
    if (initial == null && now.equals(next)) {
      return now;
    }
    Expr variable =
        initial != null && !carried.containsKey(now)
            ? now
            : interpreter.builder.variable(now.type());
    initials.put(variable, initial == null ? now : initial);
    carried.put(variable, new Repeats.Carried(initial == null ? now : initial, variable, next));
    return variable;
  }
}
