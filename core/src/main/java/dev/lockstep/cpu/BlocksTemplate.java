package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Van Herk, Gil and Werman's windows. A backward scan of a block leaves each window's first part in
 * the results, and a forward scan of the next block adds the rest.
 */
final class BlocksTemplate implements Template {
  /** Long enough for the hardware to prefetch. */
  private static final int MAX_STRIP = 4096;

  private final Kernel.Blocks kernel;
  private final int parts;
  private final int inner;

  /** Whether rows are so short that one call scans them all, with its state in registers. */
  private final boolean wholeScans;

  private final int strip;
  private final Scan suffixes;
  private final Scan prefixes;

  /** The loops for a scan's first row, and for the rest. */
  private record Scan(Loop first, Loop rest, boolean backwards) {}

  BlocksTemplate(Kernel.Blocks kernel, Loops loops) {
    this.kernel = kernel;
    this.parts = kernel.results().size();
    this.inner = (int) kernel.inner();
    this.wholeScans = inner < Kernel.Blocks.LONG_ROW && !kernel.merge().isUnpredictable();
    this.suffixes = scan(loops, true);
    this.prefixes = scan(loops, false);
    boolean bounded =
        Stream.of(suffixes, prefixes)
            .anyMatch(scan -> scan.first().usesScratch() || scan.rest().usesScratch());
    this.strip = Math.min(inner, bounded ? Bank.STRIP : MAX_STRIP);
  }

  private Scan scan(Loops loops, boolean backwards) {
    Storing rest = wholeScans ? new Storing.Scanned(inner, parts, backwards) : Storing.IN_PLACE;
    return new Scan(
        loop(loops, backwards, true, Storing.IN_PLACE),
        loop(loops, backwards, false, rest),
        backwards);
  }

  /** Its slots are the running state, the results, and then the body's operands. */
  private Loop loop(Loops loops, boolean backwards, boolean first, Storing storing) {
    Formula merge = kernel.merge();
    List<ScalarType> own = Lists.joined(merge.resultTypes(), merge.resultTypes());
    List<ScalarType> types = Lists.joined(own, kernel.body().formula().resultTypes());
    Formula turn =
        Formula.of(
            types,
            x -> {
              List<Expr> parameters = x.subList(3 * parts, x.size());
              BinaryOperator<List<Expr>> join = (a, b) -> merge.on(Lists.joined(a, b), parameters);
              List<Expr> state = x.subList(0, parts);
              List<Expr> row = x.subList(2 * parts, 3 * parts);
              List<Expr> next =
                  first ? row : backwards ? join.apply(row, state) : join.apply(state, row);
              List<Expr> result = backwards ? next : join.apply(x.subList(parts, 2 * parts), next);
              return Lists.joined(next, result);
            });
    List<Address> results = IntStream.range(0, 2 * parts).mapToObj(Address::stream).toList();
    List<Address> arguments = new ArrayList<>(results);
    for (Operand operand : kernel.body().operands()) {
      arguments.add(new Address(arguments.size(), 0, operand.layout().isConstant()));
    }
    return loops.get(kernel.body().feeding(turn, own), arguments, results, storing);
  }

  @Override
  public Runner newRunner(Memory memory) {
    return new BlockRunner(memory);
  }

  @Override
  public List<String> notes() {
    return List.of(prefixes.rest().status(kernel.evaluations()));
  }

  private final class BlockRunner implements Runner {
    private final Memory memory;
    private final Object[] state;
    private final Frame[] frames;

    BlockRunner(Memory memory) {
      this.memory = memory;
      this.state = kernel.results().stream().map(each -> each.type().newArray(strip)).toArray();
      this.frames =
          Stream.of(suffixes.first(), suffixes.rest(), prefixes.first(), prefixes.rest())
              .map(loop -> loop.newFrame(strip, memory.faults()))
              .toArray(Frame[]::new);
    }

    @Override
    public void compute(long from, long to) {
      long length = kernel.quantum();
      for (long block = from / length; block < to / length; block++) {
        memory.checkCancelled();
        long source = kernel.sourceOf(block);
        long windows = kernel.windowsIn(block);
        for (int column = 0; column < inner; column += strip) {
          long result = block * length + column;
          int count = Math.min(strip, inner - column);
          run(suffixes, source + column, result, kernel.width(), count);
          run(prefixes, source + length + column, result + inner, windows - 1, count);
        }
      }
    }

    private void run(Scan scan, long source, long result, long rows, int count) {
      int frame = scan.backwards() ? 0 : 2;
      for (long done = 0; done < rows; ) {
        long taken = wholeScans && done > 0 ? rows - 1 : 1;
        long at = (scan.backwards() ? rows - done - taken : done) * inner;
        Frame own = frames[done == 0 ? frame : frame + 1];
        point(own, source + at, result + at);
        (done == 0 ? scan.first() : scan.rest()).run(own, (int) (taken * count));
        done += taken;
      }
    }

    private void point(Frame frame, long source, long result) {
      for (int part = 0; part < parts; part++) {
        frame.set(part, state[part], 0);
        memory.point(frame, parts + part, kernel.results().get(part), result);
      }
      int slot = 2 * parts;
      for (Operand operand : kernel.body().operands()) {
        Layout layout = operand.layout();
        long offset = layout.start() + (layout.isConstant() ? 0 : source);
        memory.point(frame, slot++, Objects.requireNonNull(operand.buffer()), offset);
      }
    }

    @Override
    public void release() {
      for (Frame frame : frames) {
        frame.clear();
      }
    }
  }
}
