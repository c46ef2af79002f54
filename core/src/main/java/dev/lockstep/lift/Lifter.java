package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import java.io.Serializable;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Turns a lambda into a formula by running its bytecode on symbols.
 *
 * <p>The formula never throws by itself. It works out where Java would, and there calls the real
 * lambda, so exceptions and handlers need no model. A lambda that cannot be lifted is the same
 * formula with that call made everywhere.
 */
public final class Lifter {
  /** Translations that are kept for one class, which differ in what its instances captured. */
  private static final int MAX_VARIANTS = 8;

  private static final ClassValue<Deque<Translation>> TRANSLATIONS =
      new ClassValue<>() {
        @Override
        protected Deque<Translation> computeValue(Class<?> type) {
          return new ConcurrentLinkedDeque<>();
        }
      };

  private Lifter() {}

  public static Lifted lift(Serializable lambda, Contract contract) {
    Deque<Translation> known = TRANSLATIONS.get(lambda.getClass());
    for (Translation translation : known) {
      Lifted lifted = translation.bind(lambda, contract);
      if (lifted != null) {
        return lifted;
      }
    }
    FormulaBuilder builder = new FormulaBuilder();
    List<Expr> arguments = builder.arguments(Form.scalars(contract.arguments()));
    Captures captures = new Captures(lambda, builder, arguments.size());
    Translation translation =
        Translation.of(new Interpreter(builder, captures), contract, arguments);
    known.addFirst(translation);
    if (known.size() > MAX_VARIANTS) {
      known.pollLast();
    }
    return translation.bind(captures.values());
  }
}
