package dev.lockstep.box;

import dev.lockstep.graph.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The boxes of a program's steps that lead to some wanted ones, down to the steps that are stored.
 *
 * @param boxes by step
 */
public record Cone(Program program, SortedMap<Integer, List<Box>> boxes, IntPredicate isLeaf) {
  /** From the boxes that some operands give to one box, to which they are broadcast. */
  public static Cone below(Program program, List<Integer> operands, Box box, IntPredicate isLeaf) {
    TreeMap<Integer, List<Box>> boxes = new TreeMap<>();
    Consumer<Restriction.Read> want =
        read ->
            boxes.put(read.step(), read.box().addedTo(boxes.getOrDefault(read.step(), List.of())));
    operands.forEach(operand ->
        want.accept(
            new Restriction.Read(
                operand, Restriction.unbroadcast(box, program.step(operand).shape()))));
    for (var each = boxes.lastEntry(); each != null; each = boxes.lowerEntry(each.getKey())) {
      for (Box own : isLeaf.test(each.getKey()) ? List.<Box>of() : each.getValue()) {
        Restriction.of(program, program.step(each.getKey()), own).reads().forEach(want);
      }
    }
    return new Cone(program, boxes, isLeaf);
  }

  /** Adds its steps to a sketch. {@code leaves} adds the one for a box of a stored step. */
  public Built build(Sketch<?> sketch, BiFunction<Integer, Box, Integer> leaves) {
    Built built = new Built(this, sketch);
    boxes.forEach((step, own) -> {
      for (Box box : own) {
        built.steps.put(
            new Restriction.Read(step, box),
            isLeaf.test(step) ? leaves.apply(step, box) : built.computed(step, box));
      }
    });
    return built;
  }

  /** Where a cone's boxes are in a sketch. */
  public static final class Built {
    private final Cone cone;
    private final Sketch<?> sketch;
    private final Map<Restriction.Read, Integer> steps = new HashMap<>();

    private Built(Cone cone, Sketch<?> sketch) {
      this.cone = cone;
      this.sketch = sketch;
    }

    private int computed(int step, Box box) {
      Restriction restriction = Restriction.of(cone.program, cone.program.step(step), box);
      return restriction
          .builder()
          .apply(
              sketch,
              restriction.reads().stream().map(read -> get(read.step(), read.box())).toList());
    }

    /** The sketch's step for a box that was wanted. */
    public int get(int step, Box box) {
      Box holder =
          Objects.requireNonNull(box.holderAmong(Objects.requireNonNull(cone.boxes.get(step))));
      return steps.computeIfAbsent(
          new Restriction.Read(step, box),
          _ ->
              sketch.part(
                  Objects.requireNonNull(steps.get(new Restriction.Read(step, holder))),
                  box.within(holder)));
    }

    /** What some operands give to one box, not yet broadcast. */
    public List<Integer> over(List<Integer> operands, Box box) {
      return operands.stream()
          .map(operand ->
              get(operand, Restriction.unbroadcast(box, cone.program.step(operand).shape())))
          .toList();
    }
  }
}
