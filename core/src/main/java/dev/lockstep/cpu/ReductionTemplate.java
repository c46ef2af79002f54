package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The loops for a reduction. The state is strips like any others, which a step loop reads and writes
 * back, so reductions need no generated code of their own kind.
 */
final class ReductionTemplate implements Template {
  /** Rounds that one call takes when the body is cheap, to spread the cost of storing the state. */
  private static final int UNROLL = Integer.getInteger("unroll", 4);

  private static final int CHEAP = Integer.getInteger("cheap", 24);

  /** Below this many evaluations a second step loop is not worth generating. */
  private static final int BUSY = 1 << 14;

  final Kernel.Reduction kernel;
  final ReductionOrder order;
  final List<ScalarType> state;
  final Sources sources;

  /** The most results that are reduced side by side. */
  final int width;

  final int rounds;
  final Loop single;
  final Loop unrolled;
  final Loop identity;
  final Loop merge;
  final Loop finish;

  private final long boundary;

  /** Results that are reduced side by side. They have one outer index. */
  record Group(long first, int count) {
    Range positions() {
      return new Range(first, first + count - 1);
    }
  }

  ReductionTemplate(Kernel.Reduction kernel, Loops loops) {
    this.kernel = kernel;
    this.order = kernel.order();
    Monoid monoid = kernel.monoid();
    this.state = monoid.state();
    this.width = (int) Math.min(order.inner(), PieceTemplate.STRIP);
    this.boundary = order.lanes() == 1 ? order.inner() : order.length() * order.inner();
    this.sources = new Sources(kernel.body().operands(), boundary);
    boolean cheap = kernel.body().operations() + monoid.step().cost() <= CHEAP;
    boolean transposed = sources.list().stream().anyMatch(source -> source.panel() > 0);
    this.rounds = cheap && !transposed && kernel.evaluations() >= BUSY ? UNROLL : 1;
    this.single = stepLoop(1, loops);
    this.unrolled = stepLoop(rounds, loops);
    this.identity = loops.get(monoid.identity(), 0, new BitSet());
    this.merge = loops.get(monoid.merge(), 2 * state.size(), new BitSet());
    this.finish = loops.get(monoid.finish(), state.size(), new BitSet());
  }

  /** Takes the state and then the operands of each round, and returns the state. */
  private Loop stepLoop(int count, Loops loops) {
    Fused body = kernel.body();
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> current = builder.arguments(state);
    BitSet uniform = new BitSet();
    int slot = state.size();
    for (int round = 0; round < count; round++) {
      List<Expr> arguments = new ArrayList<>();
      for (int i = 0; i < body.operands().size(); i++, slot++) {
        arguments.add(builder.argument(slot, body.operands().get(i).type(), body.operands().get(i).range()));
        uniform.set(slot, sources.list().get(i).uniform());
      }
      current = kernel.monoid().step(current, builder.inline(body.formula(), arguments));
    }
    return loops.get(builder.build(current), slot, uniform);
  }

  Group groupAt(long first, long end) {
    return new Group(first, (int) Math.min(Math.min(width, end - first), order.inner() - first % order.inner()));
  }

  List<Group> groups(long from, long to) {
    List<Group> groups = new ArrayList<>();
    for (long at = from; at < to; at += groups.getLast().count()) {
      groups.add(groupAt(at, to));
    }
    return groups;
  }

  /** Where the merge tree divides the chunks from {@code first} to {@code last}: the right's first. */
  static long middle(long first, long last) {
    return first + (last - first + 1) / 2;
  }

  /** The ranges of chunks at one depth of the merge tree: at least {@code wanted}, if possible. */
  List<Range> subtrees(int wanted) {
    List<Range> level = List.of(new Range(0, order.chunks() - 1));
    while (level.size() < wanted && 2L * level.size() <= order.chunks()) {
      List<Range> below = new ArrayList<>();
      for (Range chunks : level) {
        long middle = middle(chunks.min(), chunks.max());
        below.add(new Range(chunks.min(), middle - 1));
        below.add(new Range(middle, chunks.max()));
      }
      level = below;
    }
    return level;
  }

  @Override
  public Runner newRunner(Memory memory) {
    return new ReductionRunner(this, memory);
  }

  @Override
  public List<String> notes() {
    return List.of(unrolled.status() + sources.remark(boundary));
  }
}
