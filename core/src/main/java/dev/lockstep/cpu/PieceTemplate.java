package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes one elementwise body in {@link Strips}, and stores them in the piece's place. */
final class PieceTemplate {
  // For each value of the body.
  private final Buffer[] results;
  private final long[] shifts;

  private final Walk place;
  private final Sources sources;

  private final Strips strips;
  private final long size;
  private final int strip;
  private final boolean scatters;

  /** Null if the piece only moves elements, which needs no generated loop. */
  private final @Nullable Loop loop;

  /** For each slot. */
  private final Walk[] walks;

  /** What takes each slot from one row to the next; or null, if that needs a cursor. */
  private final int @Nullable [] rowSteps;

  private final @Nullable JammedRows jammed;

  PieceTemplate(Kernel.Piece piece, List<Buffer> results, Loops loops) {
    Fused body = piece.body();
    int values = body.formula().results().size();
    this.results =
        IntStream.range(0, values)
            .mapToObj(i -> results.get(i % results.size()))
            .toArray(Buffer[]::new);
    this.shifts =
        IntStream.range(0, values).mapToLong(i -> piece.shifts().get(i / results.size())).toArray();
    this.jammed = JammedRows.of(piece, results, loops);
    this.size = body.shape().size();
    this.place = new Walk(piece.place(), loops.blocks(results.getFirst().type()));
    this.strips = new Strips(body, loops, place);
    this.sources = strips.sources;
    this.scatters = (place.step != 1 && size > 1) || place.row < strips.boundary;

    boolean moves =
        body.isCopy()
            && body.operands().getFirst().buffer() != null
            && (!sources.list().getFirst().suitsALoop() || size < Strips.LONG_ROW);
    List<Address> stores = new ArrayList<>();
    for (int i = 0; i < values; i++) {
      int slot = strips.slots() + i;
      stores.add(
          new Address(slot, 0, false, scatters ? slot : strips.slots() + i % results.size(), 1));
    }
    this.loop = moves ? null : loops.get(body.formula(), sources.addresses(0), stores);
    boolean inPlace =
        !scatters && (loop == null || (!loop.usesScratch() && sources.gathered() == 0));
    this.strip = (int) Math.min(size, inPlace ? Integer.MAX_VALUE : strips.length);
    this.walks =
        Stream.concat(sources.list().stream().map(Source::walk), stores.stream().map(_ -> place))
            .toArray(Walk[]::new);
    boolean steps =
        inPlace
            && sources.list().stream()
                .allMatch(source -> source.buffer() != null || source.counts())
            && Arrays.stream(walks).allMatch(walk -> walk.row % strips.boundary == 0);
    this.rowSteps =
        steps
            ? Arrays.stream(walks).mapToInt(walk -> walk.spacing(strips.boundary)).toArray()
            : null;
  }

  long size() {
    return size;
  }

  String note() {
    return jammed != null
        ? jammed.note()
        : loop == null ? "a copy" : loop.status(size) + sources.remark();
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

  /** Whether it is a copy of consecutive elements. */
  boolean isOneRun() {
    return loop == null && sources.list().getFirst().walk().isOneRun() && place.isOneRun();
  }

  /** Makes the result read from where that run lies. */
  void borrow(Memory memory) {
    Source source = sources.list().getFirst();
    memory.borrow(
        results[0],
        Objects.requireNonNull(source.buffer()),
        place.layout.start() - source.walk().layout.start());
  }

  Template.Runner newRunner(Memory memory) {
    Template.Runner runner = loop == null ? new Copier(memory) : new Computer(memory, loop);
    return jammed == null ? runner : jammed.around(runner, memory);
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
    private final Object[] scratch =
        Arrays.stream(results)
            .filter(_ -> scatters)
            .map(each -> each.type().newArray(strip))
            .toArray();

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
        at +=
            rowSteps != null && count == strips.boundary ? followingRows(at, to, rowSteps) : count;
      }
    }

    /** Goes on from a whole row without dividing, and gives the positions done, that row's too. */
    private long followingRows(long at, long to, int[] steps) {
      int row = (int) strips.boundary;
      long rows = to - at < 2L * row ? 1 : (to - at) / row;
      for (int slot = 0; slot < walks.length && rows > 1; slot++) {
        rows = Math.min(rows, walks[slot].evenRuns(at, row));
      }
      for (long done = 1; done < rows; done++) {
        cursor.frame.advance(steps);
        code.run(cursor.frame, row);
      }
      return rows * row;
    }

    private void store(long at, int count) {
      Frame frame = cursor.frame;
      if (scatters) {
        frame.setAll(strips.slots(), scratch, 0);
        code.run(frame, count);
        for (int i = 0; i < results.length; i++) {
          place.scatter(
              memory.array(results[i]),
              memory.origin(results[i]) - shifts[i],
              at,
              count,
              scratch[i],
              0);
        }
        return;
      }
      long offset = place.offsetAt(at);
      for (int i = 0; i < results.length; i++) {
        memory.point(frame, strips.slots() + i, results[i], offset + shifts[i]);
      }
      code.run(frame, count);
    }

    @Override
    public void release() {
      cursor.release();
    }
  }
}
