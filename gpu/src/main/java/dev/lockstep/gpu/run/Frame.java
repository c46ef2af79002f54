package dev.lockstep.gpu.run;

import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The buffers of one run of a plan. Each gets its memory when it is first used. */
final class Frame implements AutoCloseable {
  final Pool pool;
  final Faults faults;
  private final List<Storage> inputs;
  private final Map<Buffer, Block> blocks = new HashMap<>();

  Frame(Pool pool, Faults faults, List<Storage> inputs) {
    this.pool = pool;
    this.faults = faults;
    this.inputs = inputs;
  }

  private boolean isInput(Buffer buffer) {
    return buffer.id() >= 0 && buffer.id() < inputs.size();
  }

  Block block(Buffer buffer) {
    return blocks.computeIfAbsent(
        buffer,
        _ ->
            isInput(buffer)
                ? pool.resident(inputs.get(buffer.id()), buffer)
                : pool.allocate(buffer));
  }

  /** Wherever it is. */
  Storage storage(Buffer buffer) {
    return isInput(buffer) ? inputs.get(buffer.id()) : block(buffer);
  }

  /** Its Java array or function; this waits if it is on the device. */
  Object onHost(Buffer buffer) {
    return storage(buffer).onHeap(buffer.type(), buffer.shape());
  }

  /** It takes over the caller's hold. */
  void bind(Buffer buffer, Block block) {
    blocks.put(buffer, block);
  }

  void drop(Buffer buffer) {
    Block block = blocks.remove(buffer);
    if (block != null) {
      block.release();
    }
  }

  @Override
  public void close() {
    blocks.values().forEach(Block::release);
    blocks.clear();
  }
}
