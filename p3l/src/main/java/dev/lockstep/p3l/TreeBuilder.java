package dev.lockstep.p3l;

import dev.lockstep.Border;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Arithmetic;
import dev.lockstep.p3l.Syntax.At;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Composition;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Expression;
import dev.lockstep.p3l.Syntax.Farm;
import dev.lockstep.p3l.Syntax.Feedback;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Java;
import dev.lockstep.p3l.Syntax.Literal;
import dev.lockstep.p3l.Syntax.Local;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Numeral;
import dev.lockstep.p3l.Syntax.Pipeline;
import dev.lockstep.p3l.Syntax.Reduced;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Sequential;
import dev.lockstep.p3l.Syntax.Span;
import dev.lockstep.p3l.Syntax.Variable;
import dev.lockstep.p3l.Syntax.Whole;
import dev.lockstep.p3l.grammar.P3lParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import javax.lang.model.SourceVersion;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns ANTLR's tree into {@link Syntax}. A module can call only those above it. */
final class TreeBuilder {
  private static final Map<String, Border> BORDERS =
      Map.of(
          "zero",
          Border.ZERO,
          "nearest",
          Border.NEAREST,
          "reflect",
          Border.REFLECT,
          "mirror",
          Border.MIRROR,
          "wrap",
          Border.WRAP);

  private final Parsing parsing;
  private final SequencedMap<String, Definition> modules = new LinkedHashMap<>();

  private TreeBuilder(Parsing parsing) {
    this.parsing = parsing;
  }

  static Syntax.Program parse(String file, String text) {
    TreeBuilder builder = new TreeBuilder(new Parsing(file, text));
    P3lParser.ProgramContext tree = builder.parsing.parse();
    for (P3lParser.ModuleContext module : tree.module()) {
      builder.define(module);
    }
    if (builder.modules.isEmpty()) {
      throw builder.place(tree).error("the program has no module");
    }
    return new Syntax.Program(builder.modules, tree.JAVA().stream().map(builder::java).toList());
  }

  private void define(P3lParser.ModuleContext module) {
    P3lParser.SignatureContext signature =
        module.getRuleContext(P3lParser.SignatureContext.class, 0);
    Name name = name(signature.name());
    if (modules.containsKey(name.text())) {
      throw name.place().error("there is a module %s already", name);
    }
    List<Declaration> ins = declarations(signature.ins);
    List<Declaration> outs = declarations(signature.outs);
    List<Call> calls =
        module.getRuleContexts(P3lParser.CallContext.class).stream().map(this::call).toList();
    Syntax.Construct construct =
        switch (module) {
          case P3lParser.SeqContext seq -> new Sequential(java(seq.JAVA()));
          case P3lParser.MapContext map ->
              new Syntax.Mapping(calls, map.border() == null ? Border.ZERO : border(map.border()));
          case P3lParser.ReduceContext _ -> new Syntax.Reduction(calls);
          case P3lParser.CompContext _ -> new Composition(calls);
          case P3lParser.PipeContext _ -> new Pipeline(calls);
          case P3lParser.FarmContext _ -> new Farm(calls);
          default -> loop((P3lParser.LoopContext) module, calls);
        };
    modules.put(name.text(), new Definition(name, ins, outs, construct));
  }

  /** A type goes for the names after it too. */
  private List<Declaration> declarations(P3lParser.ParametersContext list) {
    List<Declaration> declarations = new ArrayList<>();
    for (P3lParser.ParameterContext each : list.parameter()) {
      if (each.TYPE() == null && declarations.isEmpty()) {
        throw place(each)
            .error(
                "%s needs a type: bool, byte, int, long, float or double", each.name().getText());
      }
      declarations.add(
          new Declaration(
              each.TYPE() == null ? declarations.getLast().type() : type(each.TYPE()),
              variable(each.name()),
              each.size().stream().map(this::expression).toList()));
    }
    return declarations;
  }

  private Border border(P3lParser.BorderContext border) {
    if (border.literal() != null) {
      Object value = literal(border.literal()).value();
      return Border.constant(value instanceof Number number ? number : value.equals(true) ? 1 : 0);
    }
    Border named = BORDERS.get(border.name().getText().toLowerCase(Locale.ROOT));
    if (named == null) {
      throw place(border.name())
          .error("a border is zero, nearest, reflect, mirror, wrap or a value");
    }
    return named;
  }

  private Syntax.Repetition loop(P3lParser.LoopContext loop, List<Call> calls) {
    List<Feedback> feedback = new ArrayList<>();
    for (int i = 0; loop.feedback() != null && i < loop.feedback().name().size(); i += 2) {
      feedback.add(new Feedback(name(loop.feedback().name(i)), name(loop.feedback().name(i + 1))));
    }
    if (loop.until() == null && loop.times() == null) {
      throw parsing.place(loop.getStop()).error("a loop needs until or times");
    }
    P3lParser.TimesContext times = loop.times();
    return new Syntax.Repetition(
        calls,
        feedback,
        loop.until() == null
            ? null
            : loop.until().JAVA() != null
                ? java(loop.until().JAVA())
                : condition(loop.until().condition()),
        times == null
            ? null
            : times.name() != null
                ? new Reference(name(times.name()), List.of())
                : new Literal(integer(times.INTEGER().getText(), place(times)), place(times)));
  }

  /** As Java, in which each name stays where it was. */
  private Java condition(P3lParser.ConditionContext condition) {
    if (condition.condition() != null) {
      return condition(condition.condition());
    }
    Name name = name(condition.name());
    return new Java(
        (condition.getChildCount() > 1 ? "!" : " ") + name,
        name.place().at(name.place().offset() - 1));
  }

  private Call call(P3lParser.CallContext call) {
    Definition callee = modules.get(call.name().getText());
    if (callee == null) {
      throw place(call).error("there is no module %s above this one", call.name().getText());
    }
    return new Call(callee, arguments(call.ins), arguments(call.outs), place(call));
  }

  private List<Argument> arguments(P3lParser.ArgumentsContext list) {
    return list.argument().stream().map(this::argument).toList();
  }

  private Argument argument(P3lParser.ArgumentContext argument) {
    if (argument.literal() != null) {
      return literal(argument.literal());
    }
    List<Index> indices = argument.index().stream().map(this::index).toList();
    if (argument.TYPE() == null) {
      boolean isFree = argument.getStart().getText().equals("*");
      return new Reference(
          isFree ? new Name(argument.getText(), place(argument)) : variable(argument.name()),
          indices);
    }
    List<Expression> sizes = new ArrayList<>();
    for (Index index : indices) {
      if (!(index instanceof At at)) {
        throw index.place().error("a new array needs a size here");
      }
      sizes.add(at.at());
    }
    return new Local(new Declaration(type(argument.TYPE()), variable(argument.name()), sizes));
  }

  private Index index(P3lParser.IndexContext index) {
    return switch (index.size().size()) {
      case 0 -> index.getChildCount() == 2 ? new Whole(place(index)) : new Reduced(place(index));
      case 1 -> new At(expression(index.size(0)), place(index));
      default -> new Span(expression(index.size(0)), expression(index.size(1)), place(index));
    };
  }

  private Expression expression(P3lParser.SizeContext size) {
    return switch (size) {
      case P3lParser.GroupedContext grouped -> expression(grouped.size());
      case P3lParser.NegatedContext negated ->
          new Arithmetic('-', new Numeral(0, place(size)), expression(negated.size()), place(size));
      case P3lParser.ArithmeticContext both ->
          new Arithmetic(
              both.op.getText().charAt(0),
              expression(both.size(0)),
              expression(both.size(1)),
              parsing.place(both.op));
      case P3lParser.NamedContext named -> new Variable(variable(named.name()).text(), place(size));
      case P3lParser.FreeContext _ -> new Variable(size.getText(), place(size));
      default -> new Numeral(integer(size.getText(), place(size)), place(size));
    };
  }

  private Literal literal(P3lParser.LiteralContext literal) {
    String text = literal.getText();
    Object value;
    if (literal.INTEGER() != null) {
      value = integer(text, place(literal));
    } else {
      value = literal.DECIMAL() != null ? Double.valueOf(text) : Boolean.valueOf(text);
    }
    return new Literal(value, place(literal));
  }

  private static long integer(String text, Place place) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException _) {
      throw place.error("this number is too large");
    }
  }

  private Java java(TerminalNode node) {
    Place place = parsing.place(node.getSymbol());
    return new Java(
        node.getText().substring(2, node.getText().length() - 2), place.at(place.offset() + 2));
  }

  private static Type type(ParseTree word) {
    return Type.valueOf(word.getText().toUpperCase(Locale.ROOT));
  }

  private Name variable(P3lParser.NameContext name) {
    if (!SourceVersion.isName(name.getText())) {
      throw place(name).error("%s is a word of Java's, and cannot be a name", name.getText());
    }
    return name(name);
  }

  private Name name(P3lParser.NameContext name) {
    return new Name(name.getText(), place(name));
  }

  private Place place(ParserRuleContext rule) {
    return parsing.place(rule.getStart());
  }
}
