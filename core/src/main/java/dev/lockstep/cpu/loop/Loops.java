package dev.lockstep.cpu.loop;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The cache of generated code. */
public final class Loops {
  /** In instructions; about a thousand small loops, or fewer large ones. */
  private static final int CAPACITY = 1 << 16;

  private static final int MIN_WEIGHT = 48;

  private final BoundedCache<Segment, Loop> loops =
      new BoundedCache<>(CAPACITY, key -> MIN_WEIGHT + key.formula().cost());
  private final Map<Class<?>, Blocks> blocks = new ConcurrentHashMap<>();
  private final Map<Rows, Multiplication> multiplications = new ConcurrentHashMap<>();
  private final Vectorising vectorising;

  private record Rows(ScalarType type, int count, int pitch, int panels) {}

  public Loops(Vectorising vectorising) {
    this.vectorising = vectorising;
  }

  /** A result may have the address of an argument, which is then read first. */
  public Loop get(Formula formula, List<Address> arguments, List<Address> results) {
    return get(formula, arguments, results, Storing.IN_PLACE);
  }

  public Loop get(
      Formula formula, List<Address> arguments, List<Address> results, Storing storing) {
    return get(
        new Segment(
            storing instanceof Storing.Updating state
                ? withState(formula, state.parts(), results.size())
                : formula,
            arguments,
            results,
            storing));
  }

  /**
   * A loop that folds its strip, a multiple of {@code lanes} long, into that many lanes of state.
   * The formula takes the state as its first arguments, and returns the next.
   */
  public Loop folding(Formula formula, List<Address> arguments, int lanes) {
    int parts = formula.results().size();
    return get(
        formula,
        arguments,
        List.copyOf(arguments.subList(0, parts)),
        new Storing.Folded(lanes, parts));
  }

  /** Returns the state's arguments after what is stored, so that no simplification drops them. */
  private static Formula withState(Formula formula, int parts, int stored) {
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> results =
        formula.replay(
            builder, (_, term, operands) -> builder.add(term.op(), term.type(), operands));
    for (int part = 0; part < parts; part++) {
      results.add(stored + part, builder.argument(part, formula.resultType(part)));
    }
    return builder.build(results);
  }

  private Loop get(Segment segment) {
    return loops.get(segment, whole -> new Loop(whole, vectorising));
  }

  public Multiplication multiplication(ScalarType type, int rows, int pitch, int panels) {
    Multiplication half = panels == 1 ? null : multiplication(type, rows, pitch, 1);
    return multiplications.computeIfAbsent(
        new Rows(type, rows, pitch, panels),
        _ -> new Multiplication(type, rows, pitch, half, vectorising));
  }

  /** Where one vector holds a panel's row, it takes two panels to keep the multipliers busy. */
  public int panelsAtOnce(ScalarType type) {
    return vectorising != Vectorising.NEVER
            && VectorApi.registerBits() >= Kernel.Product.panel(type) * type.bits()
        ? 2
        : 1;
  }

  public Blocks blocks(ScalarType type) {
    return blocks.computeIfAbsent(type.primitive(), _ -> new Blocks(type, vectorising));
  }
}
