package dev.lockstep.graph;

import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import java.util.List;

/** How an array comes from its operands. The result's shape and type are kept beside the node. */
public sealed interface Node {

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

  /** The monoid over each run of {@code width} neighbours that fits along an axis. */
  record Window(Monoid monoid, int axis, long width) implements Node {}
}
