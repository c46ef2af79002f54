package dev.lockstep.gpu.run;

import dev.lockstep.graph.Storage;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** A result that stays on the device for as long as an array refers to it. */
final class Resident implements Storage {
  private final Block block;

  /** It takes over the caller's hold on the block. */
  static Resident of(Block block) {
    Resident resident = new Resident(block);
    block.pool.releaseAfter(resident, block);
    return resident;
  }

  private Resident(Block block) {
    this.block = block;
  }

  /** Null if it is another engine's. */
  @Nullable Block heldIn(Pool pool) {
    try {
      return block.pool.equals(pool) ? block.held() : null;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void read(long from, Object target, int offset, int count) {
    try {
      block.read(from, target, offset, count);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
