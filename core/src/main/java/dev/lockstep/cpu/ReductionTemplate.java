package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Blocks;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.ReductionOrder;
import dev.lockstep.plan.ReductionOrder.InRounds;
import dev.lockstep.plan.ReductionOrder.InRuns;
import dev.lockstep.plan.ReductionOrder.InSequence;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * The loops for a reduction, and the ways to divide it. The state is strips like any others, which
 * the monoid's formulas read and write back.
 */
final class ReductionTemplate implements Template {
  /**
   * Up to this many instructions for an element, storing the state is worth sharing among rounds.
   */
  private static final int CHEAP = 15;

  /** Up to this many, two rounds still fit one segment. */
  private static final int PAIRED = 56;

  final Kernel.Reduction kernel;
  final ReductionOrder order;
  final Bank state;
  final List<Blocks> stateBlocks = new ArrayList<>();
  final Sources sources;

  /** The most results that are reduced side by side. */
  final int width;

  /** No group crosses a multiple of this. */
  private final long row;

  /** Whether strips pass through scratch, which limits their length. */
  final boolean usesScratch;

  /** Takes one round, or part of one, into any state. */
  final Loop round;

  /** Does most of the work: many rounds of a run, one round of each stream, or one later round. */
  final Loop main;

  /** How many rounds, each with its own sources, {@link #main} takes side by side. */
  final int streams;

  /** Takes the first rounds, for which {@link #main} is too cheap. */
  final Loop head;

  final int headRounds;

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
    this.width =
        (int) (order.dealing() instanceof InRuns ? rows : Math.min(order.inner(), Bank.STRIP));
    this.row = order.lanes() == 1 ? longRow(kernel) : order.inner();
    long boundary = order.lanes() == 1 ? row : order.length() * order.inner();
    this.sources =
        new Sources(kernel.body().operands(), boundary, order.dealing() instanceof InRuns, loops);

    List<Address> first = state.addresses(0);
    Monoid.Steps steps = monoid.steps();
    this.streams = streams(kernel.body().operations() + steps.later().cost());
    this.headRounds = order.headRounds(monoid);
    if (order.dealing() instanceof InRuns runs) {
      this.head = loops.folding(withBody(steps.any(), 1), addresses(1), runs.runLanes());
      boolean allHead = order.length() <= (long) headRounds * runs.runLanes();
      this.main =
          allHead
              ? head
              : loops.folding(withBody(steps.laterInOrder(), 1), addresses(1), runs.runLanes());
      this.round =
          order.length() % runs.runLanes() == 0
              ? head
              : loops.get(withBody(steps.any(), 1), addresses(1), first);
    } else {
      this.round = loops.get(withBody(steps.any(), 1), addresses(1), first);
      this.head = round;
      Formula later = order.dealing() instanceof InRounds ? steps.later() : steps.laterInOrder();
      this.main = loops.get(withBody(later, streams), addresses(streams), first);
    }
    this.usesScratch = head.usesScratch() || main.usesScratch() || sources.gathered() > 0;

    List<Address> results = new ArrayList<>();
    for (int i = 0; i < kernel.results().size(); i++) {
      results.add(Address.stream(state.slots() + i));
    }
    this.identity = withParameters(monoid.identity(), List.of(), 0, loops);
    List<Address> both = state.addresses(0);
    both.addAll(state.addresses(state.slots()));
    this.merge = withParameters(monoid.merge(), both, 2, loops);
    this.finish = loops.get(monoid.finish(), first, results);
  }

  /** Groups stop where an operand's long rows do, so that loops read it where it lies. */
  private static long longRow(Kernel.Reduction kernel) {
    long shortest = kernel.order().inner();
    for (Operand operand : kernel.body().streams()) {
      Shape rows = operand.layout().merged().shape();
      long own = rows.extent(rows.rank() - 1);
      shortest = own >= Strips.LONG_ROW && shortest % own == 0 ? own : shortest;
    }
    return shortest;
  }

  private int streams(int operations) {
    return switch (order.dealing()) {
      case InRuns _ -> 1;
      case InRounds _ -> operations <= CHEAP ? InRounds.STREAMS : 1;
      // Where only uniforms change from round to round, two rounds can share all their loads.
      case InSequence _ ->
          !order.isTiny()
                  && kernel.body().formula().cost() <= PAIRED
                  && sources.list().stream()
                      .allMatch(
                          source -> source.access() == Source.Access.UNIFORM || isShared(source))
              ? 2
              : 1;
    };
  }

  /** Whether every round reads the same elements of it, so that one slot serves all streams. */
  boolean isShared(Source source) {
    return order.inner() * order.lanes() % source.walk().period == 0;
  }

  /** The state's addresses, and then the operands' for each stream. */
  private List<Address> addresses(int count) {
    List<Address> addresses = state.addresses(0);
    for (int stream = 0; stream < count; stream++) {
      for (Address own : sources.addresses(0)) {
        int set = isShared(sources.list().get(own.slot())) ? 0 : stream;
        addresses.add(own.movedBy(state.slots() + set * sources.list().size()));
      }
    }
    return addresses;
  }

  /** Some steps in a row, which take the body's operands in place of its results. */
  private Formula withBody(Formula step, int count) {
    Fused body = kernel.body();
    List<Address> addresses = addresses(count);
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> current = builder.arguments(kernel.monoid().state());
    int next = current.size();
    for (int stream = 0; stream < count; stream++) {
      List<Expr> operands = new ArrayList<>();
      for (Operand operand : body.operands()) {
        int shared = addresses.indexOf(addresses.get(next++));
        operands.add(builder.argument(shared, operand.type(), operand.range()));
      }
      current.addAll(builder.inline(body.formula(), operands));
      current = builder.inline(step, current);
    }
    return builder.build(current);
  }

  /** A loop on some states, in whose frame the sources follow if it needs parameters. */
  private Loop withParameters(Formula formula, List<Address> own, int states, Loops loops) {
    if (!kernel.monoid().hasParameters()) {
      return loops.get(formula, own, state.addresses(0));
    }
    List<ScalarType> types =
        Collections.nCopies(states, kernel.monoid().state()).stream()
            .flatMap(List::stream)
            .toList();
    List<Address> all = Lists.joined(own, sources.addresses(2 * state.slots()));
    return loops.get(kernel.body().feeding(formula, types), all, state.addresses(0));
  }

  /** Readies a frame of {@link #identity} or {@link #merge}. */
  void setParameters(Frame frame, Memory memory) {
    if (kernel.monoid().hasParameters()) {
      sources.setConstants(frame, 2 * state.slots(), memory);
    }
  }

  Object[] newState() {
    Object[] spare = spares.poll();
    return spare != null ? spare : state.allocate(order.lanes() * width);
  }

  void recycle(Object[] used) {
    spares.offer(used);
  }

  Group groupAt(long first, long end) {
    long room = order.dealing() instanceof InRuns ? width : Math.min(width, row - first % row);
    return new Group(first, (int) Math.min(room, end - first));
  }

  List<Group> groups(long from, long to) {
    List<Group> groups = new ArrayList<>();
    for (long at = from; at < to; at += groups.getLast().count()) {
      groups.add(groupAt(at, to));
    }
    return groups;
  }

  /**
   * Where the merge tree divides the chunks from {@code first} to {@code last}: the right's first.
   */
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
    return List.of(main.status(kernel.evaluations()) + sources.remark());
  }
}
