package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.ScanOrder;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Recurrence;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loops for a scan. Wide rows are vectors, and take a call each. Narrow rows keep their state
 * in registers for a whole run. Every frame has two states, the operands and then the results.
 */
final class ScanTemplate implements Template {
  /** Rows from this width take a call each. Narrower widths are built into the code. */
  private static final int WIDE = 64;

  /**
   * Beyond this many instructions, a step is worth transposing a tile for, to run it as vectors.
   */
  private static final int MAX_SCALAR_COST = 20;

  // How many runs share a whole tile of single elements, to hide the latency of each step.
  private static final int FLOAT_RUNS = 4;
  private static final int TRANSPOSED_RUNS = 32;

  final Kernel.Scan kernel;
  final ScanOrder order;
  final Bank state;
  final boolean byRows;
  final boolean transposes;
  final int chains;
  final Loop identity;
  final Loop merge;

  /** Each of these adds up a run, and then scans it. */
  final Pair single;

  /** The same for the runs of a whole tile, side by side; null if a tile is one run. */
  final @Nullable Pair chained;

  final Loops loops;

  record Pair(Loop total, Loop scan) {}

  ScanTemplate(Kernel.Scan kernel, Loops loops) {
    this.kernel = kernel;
    this.order = kernel.order();
    this.loops = loops;
    Recurrence recurrence = kernel.recurrence();
    this.state = Bank.of(recurrence.state());
    this.byRows = order.inner() >= WIDE;
    this.identity = onStates(recurrence.identity(), 0);
    this.merge = onStates(recurrence.merge(), 2);
    boolean carried = order.tiling() == ScanOrder.Tiling.CARRIED && !order.inSequence();
    Loop scan = advancing(recurrence.turn(), 1, byRows);
    this.single = new Pair(carried ? advancing(recurrence.step(), 1, byRows) : scan, scan);
    this.transposes = recurrence.step().cost() > MAX_SCALAR_COST;
    // Integer steps are quick, and short of registers.
    this.chains =
        transposes
            ? TRANSPOSED_RUNS
            : recurrence.state().stream().anyMatch(ScalarType::isFloat) ? FLOAT_RUNS : 2;
    int copies = transposes ? 1 : chains;
    this.chained =
        carried && order.inner() == 1
            ? new Pair(
                advancing(recurrence.step(), copies, transposes),
                advancing(recurrence.turn(), copies, transposes))
            : null;
  }

  /** Whether a loop takes one element of each run of a {@link TransposedTile}. */
  boolean isTransposed(Loop loop) {
    return transposes
        && chained != null
        && (loop.equals(chained.total()) || loop.equals(chained.scan()));
  }

  int firstOperand() {
    return 2 * state.slots();
  }

  private List<Address> operandAddresses(int distance) {
    List<Address> addresses = new ArrayList<>();
    for (Operand operand : kernel.body().operands()) {
      boolean uniform = operand.layout().isConstant();
      addresses.add(
          new Address(firstOperand() + addresses.size(), uniform ? 0 : distance, uniform));
    }
    return addresses;
  }

  private Loop onStates(Formula formula, int states) {
    List<ScalarType> types = new ArrayList<>();
    List<Address> arguments = new ArrayList<>();
    for (int i = 0; i < states; i++) {
      types.addAll(kernel.recurrence().state());
      arguments.addAll(state.addresses(i * state.slots()));
    }
    arguments.addAll(operandAddresses(0));
    return loops.get(kernel.body().feeding(formula, types), arguments, state.addresses(0));
  }

  /** A formula from a state and an element to the next state and any results, for some runs. */
  private Loop advancing(Formula formula, int runs, boolean forOneRow) {
    List<ScalarType> types = kernel.recurrence().state();
    Formula fed = kernel.body().feeding(formula, types);
    FormulaBuilder builder = new FormulaBuilder();
    List<Address> arguments = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      for (Address part : state.addresses(0)) {
        arguments.add(new Address(part.slot(), part.distance() + run, false));
      }
    }
    List<Address> results = new ArrayList<>(arguments);
    List<Expr> states = new ArrayList<>();
    List<Expr> outputs = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      int distance = run * ScanOrder.TILE / runs;
      List<Expr> given = new ArrayList<>();
      for (ScalarType type : types) {
        given.add(builder.argument(states.size() + given.size(), type));
      }
      List<Address> operands = operandAddresses(distance);
      for (int i = 0; i < operands.size(); i++) {
        Operand operand = kernel.body().operands().get(i);
        given.add(builder.argument(arguments.size() + i, operand.type(), operand.range()));
      }
      arguments.addAll(operands);
      List<Expr> next = builder.inline(fed, given);
      states.addAll(next.subList(0, types.size()));
      for (int i = 0; i < next.size() - types.size(); i++) {
        outputs.add(next.get(types.size() + i));
        results.add(new Address(firstOperand() + operands.size() + i, distance, false));
      }
    }
    Storing storing =
        forOneRow
            ? Storing.IN_PLACE
            : new Storing.Scanned((int) order.inner(), states.size(), order.reverse());
    states.addAll(outputs);
    return loops.get(builder.build(states), arguments, results, storing);
  }

  @Override
  public Runner newRunner(Memory memory) {
    return new ScanRunner(this, memory);
  }

  @Override
  public List<String> notes() {
    return List.of((chained != null ? chained : single).scan().status(kernel.evaluations()));
  }
}
