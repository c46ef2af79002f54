package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Faults;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import java.util.List;
import java.util.Objects;

/**
 * A whole plan that is one call of one loop on its inputs as they lie, which most small elementwise
 * programs are. Walking stages, tiles and strips would take as long as the loop itself.
 */
final class SingleCall {
  private static final Faults NONE = Faults.unwatched();

  private final Loop loop;
  private final Buffer[] buffers;
  private final int[] offsets;
  private final int count;

  /** The loop cannot fail, and the sources are uniform or direct. */
  SingleCall(Loop loop, List<Source> sources, int count) {
    this.loop = loop;
    this.buffers = new Buffer[sources.size()];
    this.offsets = new int[sources.size()];
    this.count = count;
    for (int slot = 0; slot < offsets.length; slot++) {
      buffers[slot] = Objects.requireNonNull(sources.get(slot).buffer());
      offsets[slot] = (int) sources.get(slot).walk().layout.start();
    }
  }

  void run(Storage[] inputs, Object target) {
    Frame frame = loop.newFrame(count, NONE);
    for (int slot = 0; slot < offsets.length; slot++) {
      Buffer buffer = buffers[slot];
      frame.set(slot, inputs[buffer.id()].onHeap(buffer.type(), buffer.shape()), offsets[slot]);
    }
    frame.set(offsets.length, target, 0);
    loop.run(frame, count);
  }
}
