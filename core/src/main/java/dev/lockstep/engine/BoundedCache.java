package dev.lockstep.engine;

import java.util.LinkedHashMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** A map for many threads that drops its least recently used entries to stay within a weight. */
public final class BoundedCache<K, V> {
  private final LinkedHashMap<K, V> entries = new LinkedHashMap<>(64, 0.75f, true);
  private final long capacity;
  private final ToIntFunction<K> weigher;
  private long weight;

  public BoundedCache(long capacity, ToIntFunction<K> weigher) {
    this.capacity = capacity;
    this.weigher = weigher;
  }

  /** Makes a missing value outside the lock, so two threads may both make it; one is kept. */
  public V get(K key, Function<K, V> make) {
    synchronized (this) {
      V found = entries.get(key);
      if (found != null) {
        return found;
      }
    }
    return keep(key, make.apply(key));
  }

  private synchronized V keep(K key, V value) {
    if (weigher.applyAsInt(key) > capacity) {
      return value;
    }
    V earlier = entries.putIfAbsent(key, value);
    if (earlier != null) {
      return earlier;
    }
    weight += weigher.applyAsInt(key);
    while (weight > capacity) {
      weight -= weigher.applyAsInt(entries.pollFirstEntry().getKey());
    }
    return value;
  }
}
