package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A segment whose uniform terms are too much to repeat at the head of each method, as two: one that
 * runs for a single element and leaves them in scratch, and the rest, which reads them from there.
 */
record Prelude(Segment once, Segment rest) {
  private static final int MAX_INVARIANT_COST = 32;

  /** Null if the invariants are short. */
  static @Nullable Prelude of(Segment whole, Passes passes) {
    List<Term> terms = whole.terms();
    BitSet invariants = whole.uniforms();
    BitSet wanted = new BitSet();
    whole.formula().results().forEach(wanted::set);
    int cost = 0;
    for (int i = 0; i < terms.size(); i++) {
      if (invariants.get(i)) {
        cost += terms.get(i).op().cost();
      } else {
        terms.get(i).operands().forEach(wanted::set);
      }
    }
    if (cost <= MAX_INVARIANT_COST && invariants.equals(whole.invariants())) {
      return null;
    }
    List<Address> arguments = new ArrayList<>(whole.arguments());
    List<Address> stores = new ArrayList<>();
    List<Expr> handedOn = new ArrayList<>();
    List<Expr> before = new ArrayList<>();
    List<Expr> after = new ArrayList<>();
    FormulaBuilder once = new FormulaBuilder();
    FormulaBuilder rest = new FormulaBuilder();
    for (int i = 0; i < terms.size(); i++) {
      Term term = terms.get(i);
      before.add(once.copy(term, before));
      if (invariants.get(i) && wanted.get(i) && !term.operands().isEmpty()) {
        Address strip = passes.strip(term.type());
        handedOn.add(before.get(i));
        stores.add(strip);
        after.add(rest.argument(arguments.size(), term.type(), term.type().range()));
        arguments.add(strip.asUniform());
      } else {
        after.add(rest.copy(term, after));
      }
    }
    return new Prelude(
        new Segment(once.build(handedOn), whole.arguments(), stores, Storing.IN_PLACE).forOne(),
        whole.with(rest.build(Formula.pick(after, whole.formula().results())), arguments));
  }
}
