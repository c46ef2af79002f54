package dev.lockstep.cpu;

import dev.lockstep.scalar.ScalarType;
import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Temporaries that are waiting to be used again, since a fresh large array costs more than most
 * kernels. Only arrays that the engine made and no user has seen come here. They are held softly,
 * so they give way before the heap runs out.
 */
final class Pool {
  private static final int MAX_ARRAYS = 256;
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

  /** Shorter arrays are quicker to allocate than to look for. */
  private static final int MIN_LENGTH = 512;

  private record Idle(SoftReference<Object> array, Class<?> primitive, int length, long bytes) {}

  private static final Deque<Idle> IDLE = new ArrayDeque<>();
  private static long bytes;

  private Pool() {}

  /** An array of at least {@code length} elements, with anything in it. */
  static Object take(ScalarType type, int length) {
    Object found = length < MIN_LENGTH ? null : find(type.primitive(), length);
    return found != null ? found : type.newArray(length);
  }

  private static synchronized @Nullable Object find(Class<?> primitive, int length) {
    for (Iterator<Idle> newestFirst = IDLE.iterator(); newestFirst.hasNext(); ) {
      Idle idle = newestFirst.next();
      if (idle.primitive() == primitive && idle.length() >= length && idle.length() / 2 <= length) {
        newestFirst.remove();
        bytes -= idle.bytes();
        return idle.array().get();
      }
    }
    return null;
  }

  static void give(Object array) {
    int length = Array.getLength(array);
    if (length >= MIN_LENGTH) {
      Class<?> primitive = array.getClass().componentType();
      keep(
          new Idle(
              new SoftReference<>(array),
              primitive,
              length,
              (long) length * ScalarType.storedAs(primitive).bytes()));
    }
  }

  private static synchronized void keep(Idle idle) {
    IDLE.addFirst(idle);
    bytes += idle.bytes();
    while (bytes > MAX_BYTES || IDLE.size() > MAX_ARRAYS) {
      bytes -= IDLE.removeLast().bytes();
    }
  }
}
