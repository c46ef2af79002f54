package dev.lockstep.graph;

import dev.lockstep.scalar.ScalarType;
import java.io.Serializable;

/** Storage in one primitive Java array. */
public record HeapStorage(Object array) implements Storage, Serializable {
  /** The longest array that every JVM will allocate. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  /** The length of the Java array for a shape, or an error if none is long enough. */
  public static int length(Shape shape) {
    if (shape.size() > MAX_LENGTH) {
      throw new UnsupportedOperationException(
          "cannot store an array of shape %s: it has %d elements and the limit is %d; reduce or slice it first"
              .formatted(shape, shape.size(), MAX_LENGTH));
    }
    return (int) shape.size();
  }

  @Override
  public void read(long from, Object target, int offset, int count) {
    System.arraycopy(array, Math.toIntExact(from), target, offset, count);
  }

  @Override
  public Object onHeap(ScalarType type, Shape shape) {
    return array;
  }
}
