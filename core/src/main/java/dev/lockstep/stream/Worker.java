package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.box.Cone;
import dev.lockstep.box.Restriction;
import dev.lockstep.box.Sketch;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One thread's work on boxes, with the arrays that it uses again for each. */
final class Worker {
  private final Streaming plan;
  private final Store store;

  /** By the order in which a box asks for them. */
  private final List<Object> arrays = new ArrayList<>();

  private int used;
  private final Map<Restriction.Read, Object> loaded = new HashMap<>();

  Worker(Streaming plan, Store store) {
    this.plan = plan;
    this.store = store;
  }

  /** Before each box. */
  void reset() {
    used = 0;
    loaded.clear();
  }

  /** It may be longer than asked for, and is valid until the next box. */
  private Object array(ScalarType type, long length) {
    if (used == arrays.size()) {
      arrays.add(type.newArray(0));
    }
    Object old = arrays.get(used);
    if (old.getClass().componentType() != type.primitive() || Array.getLength(old) < length) {
      arrays.set(used, type.newArray(HeapStorage.length(Shape.of(length))));
    }
    return arrays.get(used++);
  }

  /** Adds the steps that give some operands for a box. */
  List<Integer> add(Sketch<Worker> sketch, Cone cone, List<Integer> operands, Box box) {
    return cone.build(
            sketch,
            (at, part) -> {
              Program.Step step = plan.program.step(at);
              Range range =
                  step.node() instanceof Node.Input input ? input.range() : step.type().range();
              return sketch.input(
                  step.type(),
                  part.shape(),
                  range,
                  worker ->
                      worker.loaded.computeIfAbsent(
                          new Restriction.Read(at, part), _ -> worker.read(at, part)));
            })
        .over(operands, box);
  }

  private Object read(int at, Box box) {
    Program.Step step = plan.program.step(at);
    Storage storage = store.get(at);
    if (box.size() == step.shape().size()
        && (storage instanceof HeapStorage || plan.isHeld(step) || plan.isTable(at))) {
      return store.whole(at);
    }
    Object array = array(step.type(), box.size());
    Box all = Box.whole(step.shape());
    if (storage instanceof FileStorage file) {
      file.requireUnchanged();
      box.forEachRun(
          all, box, (from, to, length) -> file.readUnchecked(from, array, (int) to, length));
    } else {
      box.forEachRun(all, box, (from, to, length) -> storage.read(from, array, (int) to, length));
    }
    return array;
  }

  /** Into new arrays. */
  List<Object> run(Sketch<Worker> sketch, List<Integer> wanted) {
    return sketch.run(plan.engine.apply(sketch.program(wanted)), wanted, this);
  }

  /** The same, but valid only until the next box. */
  List<Object> runBriefly(Sketch<Worker> sketch, List<Integer> wanted) {
    if (wanted.size() > 1) {
      return run(sketch, wanted);
    }
    Object result =
        array(sketch.typeOf(wanted.getFirst()), sketch.shapeOf(wanted.getFirst()).size());
    plan.engine.apply(sketch.program(wanted)).runInto(sketch.inputs(this), result);
    return List.of(result);
  }

  /**
   * Applies a formula that takes some states and then one element of each of a monoid's operands,
   * of which it looks only at the parameters.
   */
  List<Integer> apply(
      Sketch<Worker> sketch,
      Formula formula,
      Shape shape,
      List<Integer> states,
      List<Integer> operands) {
    List<Integer> all = new ArrayList<>(states);
    for (int operand : operands) {
      Program.Step step = plan.program.step(operand);
      Box point = Box.whole(Shape.SCALAR);
      all.add(
          step.shape().rank() == 0
              ? add(
                      sketch,
                      Cone.below(plan.program, List.of(operand), point, plan::isStored),
                      List.of(operand),
                      point)
                  .getFirst()
              : sketch.given(step.type(), Shape.SCALAR, step.type().newArray(1)));
    }
    return sketch.map(formula, shape, all);
  }

  static List<Integer> given(
      Sketch<Worker> sketch, List<ScalarType> types, Shape shape, List<Object> arrays) {
    return IntStream.range(0, arrays.size())
        .mapToObj(i -> sketch.given(types.get(i % types.size()), shape, arrays.get(i)))
        .toList();
  }
}
