package dev.lockstep.cluster.spmd;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.box.Box;
import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;

/**
 * The elements of one box, in a Java array that nobody changes.
 *
 * @param held what the array holds, which is more while a part of a block has not been copied out
 */
public record Block(Box box, Box held, Object array) implements Serializable {
  public Block(Box box, Object elements) {
    this(box, box, elements);
  }

  /** Just those of its box. */
  public Object elements() {
    if (box.equals(held)) {
      return array;
    }
    Object own = Array.newInstance(array.getClass().componentType(), (int) box.size());
    copyTo(box, own);
    return own;
  }

  /** What it has of another box. */
  public Block part(Box other) {
    return new Block(box.intersection(other), held, array);
  }

  private Object writeReplace() {
    return new Block(box, elements());
  }

  /** Copies what the two boxes have in common into an array that holds {@code target}. */
  public void copyTo(Box target, Object into) {
    box.intersection(target)
        .forEachRun(
            held,
            target,
            (from, to, length) -> System.arraycopy(array, (int) from, into, (int) to, length));
  }

  /** For the array API. */
  public NdArray asArray(ScalarType type) {
    return Lockstep.wrap(elements(), DType.valueOf(type.name())).reshape(box.shape().toArray());
  }

  public static Block of(Box box, NdArray array) {
    return new Block(
        box, array.into(Array.newInstance(array.dtype().primitive(), (int) box.size())));
  }

  /** A new array of the elements at some places in another. */
  public static Object picked(Object elements, int[] places) {
    Object picked = Array.newInstance(elements.getClass().componentType(), places.length);
    for (int i = 0; i < places.length; i++) {
      System.arraycopy(elements, places[i], picked, i, 1);
    }
    return picked;
  }

  /** The elements of all, end to end. */
  public static Object joined(ScalarType type, List<Block> blocks) {
    Object all = type.newArray(blocks.stream().mapToInt(block -> (int) block.box().size()).sum());
    int at = 0;
    for (Block block : blocks) {
      System.arraycopy(block.elements(), 0, all, at, (int) block.box().size());
      at += (int) block.box().size();
    }
    return all;
  }
}
