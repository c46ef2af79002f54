package dev.lockstep.graph;

import dev.lockstep.scalar.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Between the elements of a Java array and their bytes. A bool is a byte. */
public final class RawBytes {
  private RawBytes() {}

  public static int bytesOf(Object array) {
    return ScalarType.storedAs(array.getClass().componentType()).bytes();
  }

  /** From the byte at {@code start} on. */
  public static void decode(
      MemorySegment bytes, long start, ByteOrder order, Object array, int offset, int count) {
    if (array instanceof boolean[] flags) {
      byte[] own = bytes.asSlice(start, count).toArray(ValueLayout.JAVA_BYTE);
      for (int i = 0; i < count; i++) {
        flags[offset + i] = own[i] != 0;
      }
    } else {
      MemorySegment.copy(bytes, layout(array, order), start, array, offset, count);
    }
  }

  public static void encode(
      Object array, int offset, int count, MemorySegment bytes, ByteOrder order) {
    if (array instanceof boolean[] flags) {
      byte[] own = new byte[count];
      for (int i = 0; i < count; i++) {
        own[i] = (byte) (flags[offset + i] ? 1 : 0);
      }
      encode(own, 0, count, bytes, order);
    } else {
      MemorySegment.copy(array, offset, bytes, layout(array, order), 0, count);
    }
  }

  private static ValueLayout layout(Object array, ByteOrder order) {
    ValueLayout layout =
        switch (array) {
          case short[] _ -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case int[] _ -> ValueLayout.JAVA_INT_UNALIGNED;
          case long[] _ -> ValueLayout.JAVA_LONG_UNALIGNED;
          case float[] _ -> ValueLayout.JAVA_FLOAT_UNALIGNED;
          case double[] _ -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
          default -> ValueLayout.JAVA_BYTE;
        };
    return layout.withOrder(order);
  }
}
