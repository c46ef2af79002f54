package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Blocks;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The loops for a reduction, and the ways to divide it. The state is strips like any others, which
 * the monoid's formulas read and write back.
 */
final class ReductionTemplate implements Template {
  final Kernel.Reduction kernel;
  final ReductionOrder order;
  final Bank state;
  final List<Blocks> stateBlocks = new ArrayList<>();
  final Sources sources;

  /** The most results that are reduced side by side. */
  final int width;

  /** The most elements for one call of {@link #rest}. */
  final int strip;

  /** Takes one round, or part of one, into any state. */
  final Loop round;

  /** Takes more into a state that has had a round: many rounds if the order runs along rows. */
  final Loop rest;

  /** Whether the first round must go through {@link #round}. */
  final boolean startsApart;

  final Loop identity;
  final Loop merge;
  final Loop finish;

  /** States that a split reduction has finished with. */
  private final Queue<Object[]> spares = new ArrayBlockingQueue<>(32);

  /** Consecutive results that are reduced side by side. */
  record Group(long first, int count) {
    Range positions() {
      return new Range(first, first + count - 1);
    }
  }

  ReductionTemplate(Kernel.Reduction kernel, Loops loops) {
    this.kernel = kernel;
    this.order = kernel.order();
    Monoid monoid = kernel.monoid();
    this.state = Bank.of(monoid.state());
    for (ScalarType type : monoid.state()) {
      stateBlocks.add(loops.blocks(type));
    }
    // Rows of several chunks go one at a time, so that memory is read in order.
    long rows = order.chunks() > 1 ? 1 : Math.min(order.outer(), Bank.STRIP / order.lanes());
    this.width = (int) (order.isAlongRows() ? rows : Math.min(order.inner(), Bank.STRIP));
    long boundary = order.lanes() == 1 ? order.inner() : order.length() * order.inner();
    this.sources = new Sources(kernel.body().operands(), boundary, loops);

    List<Address> first = state.addresses(0);
    List<Address> withSources = joined(first, sources.addresses(state.slots()));
    Formula later = withBody(monoid.laterStep());
    this.startsApart = !monoid.laterStep().equals(monoid.step());
    this.rest = order.isAlongRows() ? loops.folding(later, withSources, order.runLanes()) : loops.get(later, withSources, first);
    boolean needsRound = startsApart || (order.isAlongRows() && order.length() % order.runLanes() != 0);
    this.round = needsRound ? loops.get(withBody(monoid.step()), withSources, first) : rest;
    this.strip = rest.usesScratch() || sources.gathered() > 0 ? Bank.STRIP : order.runLength();

    List<Address> results = new ArrayList<>();
    for (int i = 0; i < kernel.results().size(); i++) {
      results.add(Address.stream(state.slots() + i));
    }
    this.identity = loops.get(monoid.identity(), List.of(), first);
    this.merge = loops.get(monoid.merge(), joined(first, state.addresses(state.slots())), first);
    this.finish = loops.get(monoid.finish(), first, results);
  }

  private static List<Address> joined(List<Address> first, List<Address> second) {
    List<Address> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** A step that takes the state and the body's operands, in place of the body's results. */
  private Formula withBody(Formula step) {
    Fused body = kernel.body();
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> arguments = builder.arguments(kernel.monoid().state());
    List<Expr> operands = new ArrayList<>();
    for (Operand operand : body.operands()) {
      operands.add(builder.argument(arguments.size() + operands.size(), operand.type(), operand.range()));
    }
    arguments.addAll(builder.inline(body.formula(), operands));
    return builder.build(builder.inline(step, arguments));
  }

  Object[] newState() {
    Object[] spare = spares.poll();
    return spare != null ? spare : state.allocate(order.lanes() * width);
  }

  void recycle(Object[] used) {
    spares.offer(used);
  }

  Group groupAt(long first, long end) {
    long room = order.isAlongRows() ? width : Math.min(width, order.inner() - first % order.inner());
    return new Group(first, (int) Math.min(room, end - first));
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
    return List.of(rest.status() + sources.remark());
  }
}
