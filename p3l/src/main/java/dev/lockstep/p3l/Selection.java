package dev.lockstep.p3l;

import dev.lockstep.p3l.Syntax.Arithmetic;
import dev.lockstep.p3l.Syntax.At;
import dev.lockstep.p3l.Syntax.Expression;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Numeral;
import dev.lockstep.p3l.Syntax.Reduced;
import dev.lockstep.p3l.Syntax.Span;
import dev.lockstep.p3l.Syntax.Whole;
import java.util.Map;

/** The elements that one index of a map picks along its axis, for each virtual processor. */
record Selection(Size first, Size width) {
  static Selection of(Index index, Size extent, Map<String, Size> known) {
    return switch (index) {
      case Whole _, Reduced _ -> new Selection(Size.of(0), extent);
      case At at -> new Selection(at.at().in(known), Size.of(1));
      case Span(Expression first, Expression last, Place place) ->
          new Selection(
              first.in(known),
              new Arithmetic(
                      '+', new Arithmetic('-', last, first, place), new Numeral(1, place), place)
                  .in(known));
    };
  }
}
