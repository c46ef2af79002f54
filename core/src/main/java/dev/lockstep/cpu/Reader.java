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
  private static final int ROWS_AHEAD = 16;

  private final Source source;
  private final Walk walk;
  private final Memory memory;
  private final int capacity;
  private final @Nullable Buffer buffer;

  /** Rows that lie side by side in memory are gathered together, as a transpose. */
  private final int maxRows;

  // What the scratch holds: stripCount elements of each of some rows, from an offset or a position.
  private @Nullable Object strips;
  private long key;
  private boolean keyIsOffset;
  private int rows;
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
    boolean ahead = source.readsAhead() && source.shifts().size() == 1 && walk.adjacentRows(0) > 1;
    this.maxRows = ahead && source.access() == Source.Access.GATHERED ? ROWS_AHEAD : 1;
  }

  void read(long position, int count, Frame frame, int slot) {
    Source.Access access = source.access();
    boolean inPlace =
        access != Source.Access.GATHERED
            && (access != Source.Access.EITHER
                || (walk.step == 1 && walk.isInOneRow(position, count)));
    if (inPlace && buffer != null) {
      memory.point(frame, slot, buffer, walk.offsetAt(position));
    } else if (source.counts()) {
      frame.set(slot, null, (int) walk.offsetAt(position));
    } else if (source.panel() == 0 || !readFromPanel(position, count, frame, slot)) {
      int offset = gather(position, access == Source.Access.UNIFORM ? 1 : count);
      frame.set(slot, strips, offset);
    }
  }

  /** Returns where in the scratch the strip is. */
  private int gather(long position, int count) {
    boolean inOneRow = walk.isInOneRow(position, count);
    long wanted = inOneRow ? walk.offsetAt(position) : position % walk.period;
    boolean isAlike = count <= stripCount && inOneRow == keyIsOffset;
    if (isAlike && wanted >= key && wanted < key + rows) {
      return (int) (wanted - key) * Bank.PITCH;
    }
    if (isAlike
        && buffer == null
        && !inOneRow
        && walk.recount(key, wanted, stripCount, Objects.requireNonNull(strips))) {
      key = wanted;
    } else {
      boolean ahead = maxRows > 1 && inOneRow && buffer != null && !memory.isWindow(buffer);
      rows = ahead ? (int) Math.min(maxRows, walk.adjacentRows(position)) : 1;
      key = wanted;
      keyIsOffset = inOneRow;
      stripCount = count;
      fill(position, count, inOneRow);
    }
    return 0;
  }

  private void fill(long position, int count, boolean inOneRow) {
    List<Integer> shifts = source.shifts();
    if (strips == null) {
      strips = source.type().newArray((shifts.size() * maxRows - 1) * Bank.PITCH + capacity);
    }
    if (buffer == null) {
      walk.count(position, count, strips);
    } else if (inOneRow && shifts.getLast() == shifts.size() - 1) {
      walk.gatherAdjacent(
          memory.array(buffer),
          memory.origin(buffer),
          position,
          count,
          strips,
          shifts.size() * rows);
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
