package dev.lockstep.gpu.run;

import dev.lockstep.graph.Storage;
import java.util.concurrent.atomic.AtomicInteger;

/** An array in the device's memory. It goes back to its pool when the last holder lets go. */
final class Block implements Storage {
  final Pool pool;
  final long handle;
  final long capacity;
  private final AtomicInteger holders = new AtomicInteger(1);

  Block(Pool pool, long handle, long capacity) {
    this.pool = pool;
    this.handle = handle;
    this.capacity = capacity;
  }

  Block held() {
    holders.incrementAndGet();
    return this;
  }

  void release() {
    if (holders.decrementAndGet() == 0) {
      pool.takeBack(this);
    }
  }

  @Override
  public void read(long from, Object target, int offset, int count) {
    Transfers.download(this, from, target, offset, count);
  }
}
