package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.box.Cone;
import dev.lockstep.box.Restriction;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.layout.Needs;
import dev.lockstep.cluster.spmd.Task;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Steps that each processor computes in one local plan. From the boxes that are wanted, it works
 * back to those of the stored arrays, and has them fetched. So halos, multicasts and transposes are
 * all just what a processor turns out to need.
 */
final class Region {
  /** Past this, it is better to compute a step where it lies and send the results. */
  private static final double MOST_REPETITION = 2;

  private static final int MOST_BOXES = 64;

  private final Lowering lowering;
  private final Program program;
  private final int processors;
  private final TreeMap<Integer, Needs> needs = new TreeMap<>();
  private final Map<Integer, Variable> leaves = new HashMap<>();

  /** Those that it is to store, and so computes although they are marked as stored. */
  private final Set<Integer> own;

  private @Nullable Layout home;

  Region(Lowering lowering, Set<Integer> own) {
    this.lowering = lowering;
    this.program = lowering.program;
    this.processors = lowering.target.processors;
    this.own = own;
  }

  /** The operands of a step, as they are broadcast to the boxes of a layout. */
  static Region over(Lowering lowering, List<Integer> operands, Layout layout) {
    Region region = new Region(lowering, Set.of());
    for (int operand : operands) {
      region.want(
          operand,
          Needs.of(
              layout,
              region.processors,
              box -> Restriction.unbroadcast(box, lowering.shapeOf(operand))));
    }
    return region;
  }

  void want(int step, Needs boxes) {
    needs.computeIfAbsent(step, _ -> new Needs()).addAll(boxes);
  }

  /** Has a step's boxes come from a variable other than its usual one. */
  void take(int step, Variable variable) {
    leaves.put(step, variable);
  }

  /** Has arrays of its shape come from the root in this layout, and not in the usual one. */
  void loadInto(Layout layout) {
    home = layout;
  }

  /** Emits the fetches, and then a call that finishes each processor's task from its boxes. */
  void call(String name, List<Variable> others, BiConsumer<Local, Integer> finisher) {
    for (Integer at = needs.isEmpty() ? null : needs.lastKey();
        at != null;
        at = needs.lowerKey(at)) {
      Needs boxes = Objects.requireNonNull(needs.get(at));
      if (leaves.containsKey(at)) {
        leaves.put(at, lowering.movement.fetched(leaves.get(at), boxes));
      } else if (!own.contains(at) && (lowering.isStored(at) || isRepeated(at, boxes))) {
        Variable source = lowering.variable(at);
        if (home != null && source.layout().isAtRoot() && source.shape().equals(home.shape())) {
          source = lowering.movement.moved(source, home);
        }
        leaves.put(at, lowering.movement.fetched(source, boxes));
      } else {
        passDown(program.step(at), boxes);
      }
    }
    long[] sizes = new long[processors];
    needs.forEach((step, boxes) -> {
      if (lowering.shapeOf(step).size() > 1) {
        boxes.addSizesTo(sizes);
      }
    });
    int busiest =
        IntStream.range(0, processors).reduce((a, b) -> sizes[b] > sizes[a] ? b : a).orElseThrow();
    lowering.out.call(
        name,
        Work.ofTasks(
            busiest,
            processor -> {
              Local local = new Local(processor);
              finisher.accept(local, processor);
              return local.task;
            }),
        List.copyOf(leaves.values()),
        others);
  }

  private boolean isRepeated(int step, Needs boxes) {
    return lowering.stores.mayStore(step)
        && (boxes.total() > MOST_REPETITION * (double) lowering.shapeOf(step).size()
            || boxes.mostBoxes() > MOST_BOXES);
  }

  private void passDown(Program.Step step, Needs boxes) {
    List<Box> last = null;
    List<Restriction.Read> reads = new ArrayList<>();
    for (int processor = 0; processor < boxes.end(); processor++) {
      // All need the same of a scalar.
      if (!boxes.at(processor).equals(last)) {
        last = boxes.at(processor);
        reads.clear();
        last.forEach(box -> reads.addAll(Restriction.of(program, step, box).reads()));
      }
      for (Restriction.Read read : reads) {
        needs.computeIfAbsent(read.step(), _ -> new Needs()).add(processor, read.box());
      }
    }
  }

  /** The region at one processor. */
  final class Local {
    final Task task = new Task();
    private final Cone.Built built;

    private Local(int processor) {
      SortedMap<Integer, List<Box>> own = new TreeMap<>();
      needs.forEach((step, boxes) -> own.put(step, boxes.at(processor)));
      built =
          new Cone(program, own, leaves::containsKey)
              .build(task, (step, box) -> task.read(Objects.requireNonNull(leaves.get(step)), box));
    }

    int get(int step, Box box) {
      return built.get(step, box);
    }

    /** Those for {@link Region#over}, not yet broadcast. */
    List<Integer> over(List<Integer> operands, Box box) {
      return built.over(operands, box);
    }
  }
}
