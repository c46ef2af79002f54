package dev.lockstep.graph;

import dev.lockstep.scalar.ScalarType;

/** The elements of a computed array in row-major order, wherever an engine keeps them. */
public interface Storage {

  /** Copies {@code count} elements from position {@code from} into a Java array. */
  void read(long from, Object target, int offset, int count);

  /** Whether it may stand for any array with the same bits in the same order. */
  default boolean isFlat() {
    return true;
  }

  /** Writes all its elements. */
  default void writeTo(FileSink sink) {
    sink.copy(this);
  }

  /** The elements in a Java array, which may be the storage's own and must not be changed. */
  default Object onHeap(ScalarType type, Shape shape) {
    int length = HeapStorage.length(shape);
    Object array = type.newArray(length);
    read(0, array, 0, length);
    return array;
  }
}
