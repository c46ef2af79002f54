package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.plan.Buffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Presents one source to a loop as consecutive elements. They are in the buffer itself if they lie
 * that way there; otherwise they are gathered into scratch, unless it holds them already.
 */
final class Reader {
  private final Source source;
  private final Walk walk;
  private final Memory memory;
  private final int capacity;
  private final @Nullable Buffer buffer;

  private @Nullable Object strip;
  private long stripKey;
  private boolean stripInOneRow;
  private int stripCount;

  private @Nullable Object panel;
  private long panelStart;
  private int panelCount;

  Reader(Source source, Memory memory, int capacity) {
    this.source = source;
    this.walk = source.walk();
    this.memory = memory;
    this.capacity = source.access() == Source.Access.UNIFORM ? 1 : capacity;
    this.buffer = source.buffer();
  }

  void read(long position, int count, Frame frame, int slot) {
    Source.Access access = source.access();
    boolean inPlace =
        access != Source.Access.GATHERED
            && (access != Source.Access.EITHER
                || (walk.step == 1 && walk.isInOneRow(position, count)));
    if (inPlace && buffer != null) {
      frame.set(
          slot, memory.array(buffer), (int) (walk.offsetAt(position) - memory.origin(buffer)));
    } else if (source.panel() == 0 || !readFromPanel(position, count, frame, slot)) {
      frame.set(slot, gathered(position, access == Source.Access.UNIFORM ? 1 : count), 0);
    }
  }

  private Object gathered(long position, int count) {
    if (strip == null) {
      strip = source.type().newArray((source.shifts().size() - 1) * Bank.PITCH + capacity);
    }
    boolean inOneRow = walk.isInOneRow(position, count);
    long key = inOneRow ? walk.offsetAt(position) : position % walk.period;
    if (count > stripCount || key != stripKey || inOneRow != stripInOneRow) {
      fill(strip, position, count, inOneRow);
      stripKey = key;
      stripInOneRow = inOneRow;
      stripCount = count;
    }
    return strip;
  }

  private void fill(Object strips, long position, int count, boolean inOneRow) {
    List<Integer> shifts = source.shifts();
    if (buffer == null) {
      walk.count(position, count, strips);
    } else if (inOneRow && shifts.getLast() == shifts.size() - 1) {
      walk.gatherAdjacent(
          memory.array(buffer), memory.origin(buffer), position, count, strips, shifts.size());
    } else {
      for (int i = 0; i < shifts.size(); i++) {
        walk.gather(
            memory.array(buffer),
            memory.origin(buffer) - shifts.get(i),
            position,
            count,
            strips,
            i * Bank.PITCH);
      }
    }
  }

  /** A panel reads ahead, which a window does not allow. */
  private boolean readFromPanel(long position, int count, Frame frame, int slot) {
    Buffer whole = Objects.requireNonNull(buffer);
    if (memory.isWindow(whole) || count > source.panel()) {
      return false;
    }
    if (panel == null) {
      panel = Pool.take(source.type(), source.panel() + capacity);
    }
    long wanted = position % walk.period;
    if (wanted < panelStart || wanted + count > panelStart + panelCount) {
      panelStart = wanted - wanted % source.panel();
      // The overhang serves a strip that straddles two panels.
      long end = Math.max(panelStart + source.panel(), wanted + count);
      panelCount = (int) (Math.min(end, walk.layout.shape().size()) - panelStart);
      walk.gather(memory.array(whole), 0, panelStart, panelCount, panel, 0);
    }
    frame.set(slot, panel, (int) (wanted - panelStart));
    return true;
  }

  /** Called before each tile, since a window then holds other elements. */
  void refresh() {
    if (stripCount > 0 && buffer != null && memory.isWindow(buffer)) {
      stripCount = 0;
    }
  }

  void release() {
    stripCount = 0;
    if (panel != null) {
      Pool.give(panel);
      panel = null;
      panelCount = 0;
    }
  }
}
