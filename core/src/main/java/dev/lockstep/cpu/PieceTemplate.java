package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes one elementwise body in {@link Strips}, and stores them in the piece's place. */
final class PieceTemplate {
  private final Buffer[] results;
  private final Walk place;
  private final Sources sources;

  private final Strips strips;
  private final long size;
  private final int strip;
  private final boolean scatters;

  /** Null if the piece only moves elements, which needs no generated loop. */
  private final @Nullable Loop loop;

  PieceTemplate(Kernel.Piece piece, List<Buffer> results, Loops loops) {
    Fused body = piece.body();
    this.results = results.toArray(new Buffer[0]);
    this.size = body.shape().size();
    this.place = new Walk(piece.place(), loops.blocks(results.getFirst().type()));
    this.strips = new Strips(body, loops, place);
    this.sources = strips.sources;
    this.scatters = (place.step != 1 && size > 1) || place.row < strips.boundary;
    // A loop fills faster than a strided copy does.
    boolean moves =
        body.isCopy()
            && body.operands().getFirst().buffer() != null
            && (sources.list().getFirst().access() != Source.Access.UNIFORM
                || size < Strips.LONG_ROW);
    List<Address> stores = new ArrayList<>();
    for (int i = 0; i < results.size(); i++) {
      stores.add(Address.stream(sources.list().size() + i));
    }
    this.loop = moves ? null : loops.get(body.formula(), sources.addresses(0), stores);
    boolean inPlace =
        !scatters && (loop == null || (!loop.usesScratch() && sources.gathered() == 0));
    this.strip = (int) Math.min(size, inPlace ? Integer.MAX_VALUE : strips.length);
  }

  long size() {
    return size;
  }

  String note() {
    return loop == null ? "a copy" : loop.status(size) + sources.remark();
  }

  @Nullable SingleCall asSingleCall() {
    boolean inPlace =
        strips.boundary == size
            && sources.gathered() == 0
            && sources.list().stream().allMatch(source -> source.buffer() != null);
    return loop != null && !loop.usesScratch() && inPlace && size == strip && results.length == 1
        ? new SingleCall(loop, sources.list(), strip)
        : null;
  }

  /** If the piece is one run of another buffer, makes the result read from there. */
  boolean borrow(Memory memory) {
    Source source = loop == null ? sources.list().getFirst() : null;
    if (source == null
        || source.buffer() == null
        || !source.walk().isOneRun()
        || !place.isOneRun()) {
      return false;
    }
    memory.borrow(results[0], source.buffer(), place.layout.start() - source.walk().layout.start());
    return true;
  }

  Template.Runner newRunner(Memory memory) {
    return loop == null ? new Copier(memory) : new Computer(memory, loop);
  }

  private final class Copier implements Template.Runner {
    private final Memory memory;
    private final Source source = sources.list().getFirst();
    private final @Nullable Object scratch = scatters ? source.type().newArray(strip) : null;

    Copier(Memory memory) {
      this.memory = memory;
    }

    @Override
    public void compute(long from, long to) {
      if (from >= to) {
        return;
      }
      Buffer buffer = Objects.requireNonNull(source.buffer());
      Object array = memory.array(buffer);
      Object target = memory.array(results[0]);
      long origin = memory.origin(results[0]);
      for (long at = from; at < to; ) {
        int count = (int) Math.min(to - at, scratch == null ? place.row - at % place.row : strip);
        if (scratch == null) {
          source
              .walk()
              .gather(
                  array,
                  memory.origin(buffer),
                  at,
                  count,
                  target,
                  (int) (place.offsetAt(at) - origin));
        } else {
          source.walk().gather(array, memory.origin(buffer), at, count, scratch, 0);
          place.scatter(target, origin, at, count, scratch, 0);
        }
        at += count;
      }
    }

    @Override
    public void release() {}
  }

  private final class Computer implements Template.Runner {
    private final Memory memory;
    private final Loop code;
    private final Strips.Cursor cursor;
    private final @Nullable Object scratch = scatters ? results[0].type().newArray(strip) : null;

    Computer(Memory memory, Loop code) {
      this.memory = memory;
      this.code = code;
      this.cursor = strips.new Cursor(code, memory, strip);
    }

    @Override
    public void compute(long from, long to) {
      cursor.refresh();
      for (long at = from; at < to; ) {
        int count = cursor.next(at, to);
        store(at, count);
        at += count;
      }
    }

    private void store(long at, int count) {
      Frame frame = cursor.frame;
      if (scratch != null) {
        frame.set(strips.slots(), scratch, 0);
        code.run(frame, count);
        place.scatter(memory.array(results[0]), memory.origin(results[0]), at, count, scratch, 0);
        return;
      }
      long offset = place.offsetAt(at);
      for (int i = 0; i < results.length; i++) {
        memory.point(frame, strips.slots() + i, results[i], offset);
      }
      code.run(frame, count);
    }

    @Override
    public void release() {
      cursor.release();
    }
  }
}
