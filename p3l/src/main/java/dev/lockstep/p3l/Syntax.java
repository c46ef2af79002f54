package dev.lockstep.p3l;

import dev.lockstep.Border;
import dev.lockstep.NdArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A program as the paper's construct tree. A call holds the module that it names. */
final class Syntax {
  private Syntax() {}

  record Name(String text, Place place) {
    @Override
    public String toString() {
      return text;
    }
  }

  /** A size or an index. */
  sealed interface Expression {
    Place place();

    /** Given the sizes and free variables, by name. */
    default Size in(Map<String, Size> known) {
      return switch (this) {
        case Numeral numeral -> Size.of(numeral.value());
        case Variable(String name, Place place) -> {
          Size size = known.get(name);
          if (size == null) {
            throw place.error(
                name.startsWith("*")
                    ? "%s is not a free variable of a map's outputs"
                    : "%s is not a size of this module's inputs",
                name);
          }
          yield size;
        }
        case Arithmetic(char operator, Expression left, Expression right, Place place) -> {
          Size a = left.in(known);
          Size b = right.in(known);
          try {
            yield operator == '+'
                ? a.plus(b)
                : operator == '-' ? a.minus(b) : operator == '*' ? a.times(b) : a.div(b);
          } catch (ArithmeticException e) {
            throw place.error("%s", String.valueOf(e.getMessage()));
          }
        }
      };
    }
  }

  record Numeral(long value, Place place) implements Expression {}

  /** A free variable's name has its star. */
  record Variable(String name, Place place) implements Expression {
    boolean isFree() {
      return name.startsWith("*");
    }
  }

  record Arithmetic(char operator, Expression left, Expression right, Place place)
      implements Expression {}

  record Declaration(Type type, Name name, List<Expression> sizes) {
    int rank() {
      return sizes.size();
    }

    List<Size> extents(Map<String, Size> known) {
      return sizes.stream().map(size -> size.in(known)).toList();
    }

    long[] shape(Map<String, Size> known) {
      long[] shape = extents(known).stream().mapToLong(Size::constant).toArray();
      for (int axis = 0; axis < shape.length; axis++) {
        if (shape[axis] < 0 || shape[axis] > Integer.MAX_VALUE) {
          throw sizes.get(axis).place().error("this size comes to %d, as %s", shape[axis], known);
        }
      }
      return shape;
    }
  }

  sealed interface Index {
    Place place();
  }

  /** {@code []}. */
  record Whole(Place place) implements Index {}

  /** {@code [*]}. */
  record Reduced(Place place) implements Index {}

  record At(Expression at, Place place) implements Index {}

  /** Both ends are in it. */
  record Span(Expression first, Expression last, Place place) implements Index {}

  sealed interface Argument {
    Place place();
  }

  /** Of an array, a scalar or a size; or of a free variable, with its star. */
  record Reference(Name name, List<Index> indices) implements Argument {
    @Override
    public Place place() {
      return name.place();
    }
  }

  /** A Boolean, a Long or a Double. */
  record Literal(Object value, Place place) implements Argument {}

  /** An output that is new, and says what it is. */
  record Local(Declaration declaration) implements Argument {
    @Override
    public Place place() {
      return declaration.name().place();
    }
  }

  record Call(Definition callee, List<Argument> ins, List<Argument> outs, Place place) {
    Name out(int index) {
      return outs.get(index) instanceof Local local
          ? local.declaration().name()
          : ((Reference) outs.get(index)).name();
    }
  }

  /** Java text, without its delimiters. */
  record Java(String text, Place place) {}

  record Definition(Name name, List<Declaration> ins, List<Declaration> outs, Construct construct) {
    /** Binds each size that stands alone in an input to the first extent that it meets. */
    Map<String, Size> sizes(List<List<Size>> extents) {
      Map<String, Size> sizes = new LinkedHashMap<>();
      for (int i = 0; i < ins.size(); i++) {
        for (int axis = 0; axis < ins.get(i).rank(); axis++) {
          if (ins.get(i).sizes().get(axis) instanceof Variable size && !size.isFree()) {
            sizes.putIfAbsent(size.name(), extents.get(i).get(axis));
          }
        }
      }
      return sizes;
    }

    /** Each as an unknown. */
    Map<String, Size> sizes() {
      return sizes(
          ins.stream()
              .map(in ->
                  in.sizes().stream()
                      .map(size ->
                          size instanceof Variable own ? Size.unknown(own.name()) : Size.of(0))
                      .toList())
              .toList());
    }

    /** From arrays whose last axes are the inputs' own. */
    Map<String, Size> sizesOf(List<NdArray> arrays) {
      List<List<Size>> extents = new ArrayList<>();
      for (int i = 0; i < ins.size(); i++) {
        NdArray array = arrays.get(i);
        extents.add(
            Arrays.stream(array.shape())
                .skip(array.ndim() - ins.get(i).rank())
                .mapToObj(Size::of)
                .toList());
      }
      return sizes(extents);
    }
  }

  sealed interface Construct {
    default List<Call> calls() {
      return List.of();
    }
  }

  record Sequential(Java body) implements Construct {}

  /**
   * A map.
   *
   * @param calls just one
   */
  record Mapping(List<Call> calls, Border border) implements Construct {}

  record Reduction(List<Call> calls) implements Construct {}

  record Composition(List<Call> calls) implements Construct {}

  record Pipeline(List<Call> calls) implements Construct {}

  record Farm(List<Call> calls) implements Construct {}

  record Feedback(Name input, Name result) {}

  /** A loop, whose condition is a Java expression. */
  record Repetition(
      List<Call> calls, List<Feedback> feedback, @Nullable Java until, @Nullable Argument times)
      implements Construct {}

  /** With the methods and constants that its bodies share. */
  record Program(SequencedMap<String, Definition> modules, List<Java> members) {}
}
