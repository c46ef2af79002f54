package dev.lockstep.graph;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an array comes from its operands. The result's shape and type are kept beside the node. */
public sealed interface Node extends Serializable {
  /** Whether evaluating it can report an error in the data, or throw. */
  default boolean canFail() {
    return switch (this) {
      case Map map -> map.formula().canFail();
      case Reduce reduce -> reduce.monoid().merge().canFail();
      case Scatter scatter -> scatter.monoid().merge().canFail();
      case Call call -> call.routine().canFail();
      case Result result ->
          switch (result.operation()) {
            case Scan scan -> scan.monoid().merge().canFail();
            case Window window -> window.merge().canFail();
            case Loop _ -> true;
          };
      case Input _, Index _, Table _, View _, Reshape _, Assemble _, Pack _, Product _, Chosen _ ->
          false;
    };
  }

  /** A program's input. Integer elements lie in {@code range}. */
  record Input(int slot, Range range) implements Node {}

  /** Each element's position in row-major order. */
  record Index() implements Node {}

  /** The formula at each index, over operands that are broadcast to the result's shape. */
  record Map(Formula formula) implements Node {}

  /** A 0-d reference to all the operand's elements, in which a formula can look positions up. */
  record Table() implements Node {}

  /** The operand's elements at the indices that {@code affine} gives. */
  record View(Affine affine) implements Node {}

  /** The operand's elements, in the same row-major order. */
  record Reshape() implements Node {}

  /**
   * Each operand put in its place. Together they cover the result, and a later one hides an earlier
   * one. A place keeps the axes in order and only steps forwards.
   */
  record Assemble(List<Affine> places) implements Node {}

  /**
   * The monoid over the given ascending axes of the first operand, to whose shape the others
   * broadcast. Those axes are dropped.
   */
  record Reduce(Monoid monoid, List<Integer> axes) implements Node {}

  /**
   * The matrix products of two batches, of shapes [b, m, k] and [b, k, n], in one type of 32 bits
   * or more.
   */
  record Product() implements Node {}

  /** The first operand's elements where the second holds, as far as they fit, and then zeros. */
  record Pack() implements Node {}

  /**
   * Takes a vector, valid I32 indices, values of their shape, and the monoid's parameters. Each
   * value is combined into the vector at its index, in row-major order.
   *
   * @param monoid has one element as its state
   * @param isSorted whether the indices are known never to fall
   */
  record Scatter(Monoid monoid, boolean hasIdentity, boolean isSorted) implements Node {}

  /**
   * The operand itself, which was built in the cheapest of some ways. Only {@code explain} cares.
   */
  record Chosen(String question, List<Way> ways) implements Node {
    public record Way(String name, double operations) implements Serializable {}
  }

  record Call(Routine routine) implements Node {}

  /** One result of an operation that has several. */
  record Result(Several operation, int index) implements Node {}

  sealed interface Several extends Serializable {}

  /**
   * The monoid's running value along an axis.
   *
   * @param segmented whether an extra first operand holds where it starts again
   * @param inSequence whether it must not regroup at all
   */
  record Scan(
      Monoid monoid,
      int axis,
      boolean reverse,
      boolean exclusive,
      boolean segmented,
      boolean inSequence)
      implements Several {}

  /**
   * Merges the states in each box of {@code size} that fits. The operands are the parts of a state,
   * and then the operator's parameters. The box is a line, unless the method is the sequential one.
   *
   * @param merge from two states and the parameters to one state
   * @param before how many elements along each axis precede the site that wants the result, which
   *     matters where a shift has a cost; or null, if any site will do
   * @param method null to leave it to the cost model
   */
  record Window(
      String name,
      Formula merge,
      Shape size,
      @Nullable List<Long> before,
      @Nullable Windowing method,
      Trait trait)
      implements Several {
    /** What a planner may rely on. */
    public enum Trait {
      NONE,
      /** It is a sum that subtraction undoes exactly. */
      SUBTRACTS,
      /** The first part of the state is the length of its run, and so is known for each step. */
      COUNTS
    }
  }

  /**
   * Steps some arrays until a limit or a condition. After the three operands that are named here
   * come the body's inputs: the state, and then what stays the same.
   *
   * @param body gives the next state and, if there is a condition, whether that meets it
   */
  record Loop(Program body, int parts) implements Several {
    /** The most turns, as I64. */
    public static final int LIMIT = 0;

    /** Whether the first state meets the condition. */
    public static final int DONE = 1;

    /** A {@link java.util.function.LongConsumer} that is told the count after each turn. */
    public static final int PROGRESS = 2;

    public static final int STATE = 3;

    public boolean hasCondition() {
      return body.outputs().size() > parts;
    }

    /** Whether it reads neighbours, so that several turns can share one deeper halo. */
    public boolean isStencil() {
      return !hasCondition()
          && body.steps().stream().anyMatch(each -> each.node() instanceof Assemble)
          && body.steps().stream().noneMatch(each -> each.node() instanceof Result(Loop _, int _));
    }

    /** The body so many times over. */
    public Program unrolled(int turns) {
      List<Program.Step> steps = new ArrayList<>(body.steps());
      List<Integer> outputs = body.outputs();
      for (int turn = 1; turn < turns; turn++) {
        List<Integer> places = new ArrayList<>();
        for (Program.Step each : body.steps()) {
          if (each.node() instanceof Input input) {
            places.add(input.slot() < parts ? outputs.get(input.slot()) : places.size());
          } else {
            steps.add(
                new Program.Step(
                    each.node(),
                    each.operands().stream().map(places::get).toList(),
                    each.shape(),
                    each.type()));
            places.add(steps.size() - 1);
          }
        }
        outputs = body.outputs().stream().map(places::get).toList();
      }
      return new Program(steps, outputs);
    }
  }
}
