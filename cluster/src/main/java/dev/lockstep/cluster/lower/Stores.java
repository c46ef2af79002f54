package dev.lockstep.cluster.lower;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Which steps of a program get a variable, and which are part of their users' local plans. */
final class Stores {
  /** A reduction of so few elements is done where its result lies. */
  private static final int SHORT_REDUCTION = 64;

  private static final int CHEAP = 2;
  private static final int LOOK_AHEAD = 200;
  private static final int UNUSED = -1;
  private static final int SHARED = -2;

  private final Program program;
  private final Target target;
  private final BitSet global = new BitSet();
  private final BitSet stored = new BitSet();

  /** Those that take work, beyond moving elements and the cheapest of maps. */
  private final BitSet computing = new BitSet();

  /** Those that follow from scalars and positions alone, and so need no messages. */
  private final BitSet free = new BitSet();

  /** Those that may meet an error at an element that nobody wants. */
  private final BitSet failing = new BitSet();

  Stores(Program program, Target target) {
    this.program = program;
    this.target = target;
    for (int at = 0; at < program.steps().size(); at++) {
      classify(at, program.step(at));
    }
    int[] users = new int[program.steps().size()];
    Arrays.fill(users, UNUSED);
    program.outputs().forEach(stored::set);
    for (int at = users.length - 1; at >= 0; at--) {
      if (users[at] == UNUSED && !stored.get(at)) {
        continue;
      }
      stored.set(at, stored.get(at) || global.get(at) || (users[at] == SHARED && mayStore(at)));
      int region = stored.get(at) ? at : users[at];
      for (int operand : program.step(at).operands()) {
        users[operand] = users[operand] == UNUSED || users[operand] == region ? region : SHARED;
        if (global.get(at)
            && program.step(at).node() instanceof Node.Reduce
            && isConstructOfItsOwn(operand)) {
          stored.set(operand);
        } else if (isUneven(operand)
            && !program.step(at).shape().equals(program.step(operand).shape())
            && mayStore(operand)) {
          stored.set(operand);
        }
      }
    }
  }

  private void classify(int at, Step step) {
    global.set(at, needsOthers(step));
    List<Integer> operands = step.operands();
    long arrays =
        operands.stream()
            .distinct()
            .filter(operand -> program.step(operand).shape().size() > 1)
            .count();
    boolean works =
        step.node() instanceof Node.Map map
            ? arrays > 1 || map.formula().cost() > CHEAP
            : step.node() instanceof Node.Reduce
                || step.node() instanceof Node.Result
                || step.node() instanceof Node.Call;
    computing.set(
        at,
        works
            || operands.stream()
                .anyMatch(operand -> computing.get(operand) && step.node() instanceof Node.Map));
    free.set(
        at, step.shape().size() <= 1 || (!global.get(at) && operands.stream().allMatch(free::get)));
    computing.set(at, computing.get(at) && !global.get(at));
    failing.set(
        at, !global.get(at) && (step.node().canFail() || operands.stream().anyMatch(failing::get)));
  }

  private boolean needsOthers(Step step) {
    return switch (step.node()) {
      case Node.Index _,
          Node.Table _,
          Node.View _,
          Node.Reshape _,
          Node.Assemble _,
          Node.Chosen _ ->
          false;
      case Node.Map _ -> Lookups.isRemote(program, step, target);
      case Node.Reduce reduce -> {
        long length = program.step(step.operands().getFirst()).shape().select(reduce.axes()).size();
        boolean cutsRows =
            !List.of("squares", "stripes", "cyclic", "partitioned", "replicated")
                .contains(target.layoutName());
        yield length > 1 && (length > SHORT_REDUCTION || step.shape().size() == 1 || cutsRows);
      }
      case Node.Result(Node.Window window, int _) -> Windows.method(window, target) != null;
      case Node.Call(Routine routine) -> routine.name() != Routine.Name.RANK_WINDOWS;
      default -> true;
    };
  }

  /**
   * In the plain translation every map is. So is one of uneven work, which wants a layout of its
   * own.
   */
  private boolean isConstructOfItsOwn(int at) {
    return program.step(at).node() instanceof Node.Map map
        && program.step(at).shape().size() > 1
        && (!target.options.optimises() || map.formula().isUnpredictable());
  }

  private boolean isUneven(int at) {
    return program.step(at).node() instanceof Node.Map map && map.formula().isUnpredictable();
  }

  /** Whether it needs an algorithm of its own, and not just some boxes of its operands. */
  boolean isGlobal(int at) {
    return global.get(at);
  }

  boolean isStored(int at) {
    return stored.get(at);
  }

  boolean mayStore(int at) {
    return computing.get(at) && !free.get(at) && !failing.get(at);
  }

  private enum Standing {
    READY,
    /** It reads some of the group, but only at its own index. */
    ALIGNED,
    BLOCKED
  }

  /**
   * The later stored steps that can be lowered with this one, since they need nothing else that is
   * still to come.
   *
   * @param joins whether a step is of the same kind
   */
  List<Integer> companions(int first, IntPredicate isDone, IntPredicate joins) {
    List<Integer> group = new ArrayList<>(List.of(first));
    Map<Integer, Standing> standings =
        new HashMap<>(Map.of(first, global.get(first) ? Standing.BLOCKED : Standing.ALIGNED));
    for (int at = first + 1; at < Math.min(program.steps().size(), first + LOOK_AHEAD); at++) {
      Step step = program.step(at);
      Standing standing =
          isDone.test(at)
              ? Standing.READY
              : step.operands().stream()
                  .map(operand -> standings.getOrDefault(operand, Standing.READY))
                  .max(Comparator.naturalOrder())
                  .orElse(Standing.READY);
      if (standing == Standing.ALIGNED
          && !(step.node() instanceof Node.Map
              && step.shape().equals(program.step(first).shape()))) {
        standing = Standing.BLOCKED;
      }
      if (stored.get(at) && !isDone.test(at)) {
        boolean joined =
            standing != Standing.BLOCKED && global.get(at) == global.get(first) && joins.test(at);
        if (joined) {
          group.add(at);
        }
        standing = joined && !global.get(at) ? Standing.ALIGNED : Standing.BLOCKED;
      }
      standings.put(at, standing);
    }
    return group;
  }
}
