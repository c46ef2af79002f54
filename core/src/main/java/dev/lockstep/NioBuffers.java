package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Bulk copies of a buffer's remaining elements, which leave its position where it was. */
final class NioBuffers {
  private NioBuffers() {}

  static ScalarType elementType(Buffer buffer) {
    return switch (buffer) {
      case ByteBuffer _ -> ScalarType.I8;
      case ShortBuffer _ -> ScalarType.I16;
      case IntBuffer _ -> ScalarType.I32;
      case LongBuffer _ -> ScalarType.I64;
      case FloatBuffer _ -> ScalarType.F32;
      case DoubleBuffer _ -> ScalarType.F64;
      default -> throw new IllegalArgumentException("a CharBuffer holds text, not numbers");
    };
  }

  static void read(Buffer buffer, Object array) {
    switch (buffer.duplicate()) {
      case ByteBuffer bytes -> bytes.get((byte[]) array);
      case ShortBuffer shorts -> shorts.get((short[]) array);
      case IntBuffer ints -> ints.get((int[]) array);
      case LongBuffer longs -> longs.get((long[]) array);
      case FloatBuffer floats -> floats.get((float[]) array);
      case Buffer doubles -> ((DoubleBuffer) doubles).get((double[]) array);
    }
  }

  static void write(Object array, Buffer buffer) {
    switch (buffer.duplicate()) {
      case ByteBuffer bytes -> bytes.put((byte[]) array);
      case ShortBuffer shorts -> shorts.put((short[]) array);
      case IntBuffer ints -> ints.put((int[]) array);
      case LongBuffer longs -> longs.put((long[]) array);
      case FloatBuffer floats -> floats.put((float[]) array);
      case Buffer doubles -> ((DoubleBuffer) doubles).put((double[]) array);
    }
  }
}
