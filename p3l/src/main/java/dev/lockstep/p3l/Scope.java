package dev.lockstep.p3l;

import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Literal;
import dev.lockstep.p3l.Syntax.Local;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Whole;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in one module while it is checked, and the rules for passing them. */
final class Scope {
  /** What a value is. */
  record Kind(Type type, List<Size> extents) {
    @Override
    public String toString() {
      return type
          + extents.stream().map(extent -> "[" + extent + "]").collect(Collectors.joining());
    }
  }

  /** With a map's free variables, once they are known. */
  final Map<String, Size> sizes;

  /** Those that have a value so far. */
  final SequencedMap<String, Kind> values = new LinkedHashMap<>();

  private final Map<String, Kind> outputs = new HashMap<>();

  Scope(Definition module) {
    this.sizes = module.sizes();
    module.ins().forEach(in -> values.put(fresh(in.name()), kind(in)));
    module.outs().forEach(out -> outputs.put(fresh(out.name()), kind(out)));
  }

  private String fresh(Name name) {
    if (Stream.of(sizes, values, outputs).anyMatch(known -> known.containsKey(name.text()))) {
      throw name.place().error("the name %s is taken", name);
    }
    return name.text();
  }

  Kind kind(Declaration declaration) {
    List<Size> extents = declaration.extents(sizes);
    for (int axis = 0; axis < extents.size(); axis++) {
      if (extents.get(axis).isConstant() && extents.get(axis).constant() < 0) {
        throw declaration.sizes().get(axis).place().error("a size cannot be negative");
      }
    }
    return new Kind(declaration.type(), extents);
  }

  /** Of something that is read. */
  Kind read(Name name) {
    Kind kind =
        sizes.containsKey(name.text()) ? new Kind(Type.INT, List.of()) : values.get(name.text());
    if (kind == null) {
      throw name.place()
          .error(
              outputs.containsKey(name.text())
                  ? "%s has no value yet"
                  : name.text().startsWith("*")
                      ? "%s is not a free variable of a map's outputs"
                      : "there is nothing named %s here",
              name);
    }
    return kind;
  }

  /** Of an argument that is passed whole. A literal takes the type that is wanted, if it fits. */
  Kind whole(Argument argument, Type wanted) {
    return switch (argument) {
      case Local local -> throw local.place().error("only an output has its type here");
      case Literal(Object value, Place _) -> new Kind(typeOf(value, wanted), List.of());
      case Reference reference -> {
        for (Index index : reference.indices()) {
          if (!(index instanceof Whole)) {
            throw index.place().error("only a map or a reduce takes an array apart");
          }
        }
        yield indexed(reference, read(reference.name()));
      }
    };
  }

  private static Type typeOf(Object value, Type wanted) {
    return switch (value) {
      case Long n -> n >= 0 && n <= 255 ? Type.BYTE : n == n.intValue() ? Type.INT : Type.LONG;
      case Double _ -> wanted == Type.FLOAT ? Type.FLOAT : Type.DOUBLE;
      default -> Type.BOOL;
    };
  }

  /** A name has an index for each axis, or none. */
  static Kind indexed(Reference reference, Kind kind) {
    if (!reference.indices().isEmpty() && reference.indices().size() != kind.extents().size()) {
      throw reference
          .place()
          .error(
              "%s is %s, and cannot take %d indices",
              reference.name(), kind, reference.indices().size());
    }
    return kind;
  }

  /** One of the module's outputs, which is about to get its value. */
  Kind output(Argument argument) {
    Kind kind =
        argument instanceof Reference reference ? outputs.get(reference.name().text()) : null;
    if (kind == null || !(argument instanceof Reference reference)) {
      throw argument.place().error("this must be one of the module's outputs");
    }
    if (values.put(reference.name().text(), kind) != null) {
      throw argument.place().error("%s has a value already", reference.name());
    }
    return indexed(reference, kind);
  }

  /** Gives a whole result to an output or to a new name. */
  void assign(Argument target, Kind result) {
    if (target instanceof Reference(Name name, List<Index> _) && outputs.containsKey(name.text())) {
      requireFits(result, output(target), target.place(), name.text());
      whole(target, result.type());
    } else if (target instanceof Local(Declaration local)) {
      requireFits(result, kind(local), target.place(), local.name().text());
      values.put(fresh(local.name()), kind(local));
    } else if (target instanceof Reference(Name name, List<Index> indices)
        && indices.isEmpty()
        && !name.text().startsWith("*")) {
      values.put(fresh(name), result);
    } else {
      throw target.place().error("a result needs a name");
    }
  }

  static void requireFits(Kind given, Kind wanted, Place place, String name) {
    if (!given.type().widensTo(wanted.type()) || !given.extents().equals(wanted.extents())) {
      throw place.error("%s is %s, but this gives it %s", name, wanted, given);
    }
  }

  /** What a module gives for such inputs, in the caller's sizes. */
  static List<Kind> results(Definition callee, List<Kind> given, IntFunction<Place> places) {
    for (int i = 0; i < given.size(); i++) {
      Declaration in = callee.ins().get(i);
      if (given.get(i).extents().size() != in.rank()) {
        requireFits(
            given.get(i),
            new Kind(in.type(), in.extents(callee.sizes())),
            places.apply(i),
            in.name() + " of " + callee.name());
      }
    }
    Map<String, Size> bound = callee.sizes(given.stream().map(Kind::extents).toList());
    for (int i = 0; i < given.size(); i++) {
      Declaration in = callee.ins().get(i);
      requireFits(
          given.get(i),
          new Kind(in.type(), in.extents(bound)),
          places.apply(i),
          in.name() + " of " + callee.name());
    }
    return callee.outs().stream().map(out -> new Kind(out.type(), out.extents(bound))).toList();
  }
}
