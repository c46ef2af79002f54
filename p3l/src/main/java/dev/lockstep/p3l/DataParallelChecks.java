package dev.lockstep.p3l;

import dev.lockstep.Border;
import dev.lockstep.Lockstep;
import dev.lockstep.p3l.Scope.Kind;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.At;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Reduced;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Span;
import dev.lockstep.p3l.Syntax.Variable;
import dev.lockstep.p3l.Syntax.Whole;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for the indices in a map and in a reduce. */
final class DataParallelChecks {
  private DataParallelChecks() {}

  static void map(Call call, Scope scope, Border border) {
    Set<String> inputs = Set.copyOf(scope.values.keySet());
    SequencedMap<String, Size> free = new LinkedHashMap<>();
    List<Kind> collected = new ArrayList<>();
    for (Argument out : call.outs()) {
      collected.add(collected(out, scope, free));
    }
    free.keySet().forEach(name -> scope.sizes.put(name, Size.unknown(name)));
    List<Kind> given = new ArrayList<>();
    for (Argument in : call.ins()) {
      if (in instanceof Reference(Name name, List<Index> _)
          && scope.values.containsKey(name.text())
          && !inputs.contains(name.text())) {
        throw name.place().error("%s has no value yet", name);
      }
      if (in instanceof Reference(Name name, List<Index> indices)
          && mayLeave(indices, scope.read(name), free)) {
        checkBorder(border, scope.read(name).type(), in.place());
      }
      given.add(
          in instanceof Reference reference
              ? distributed(reference, scope, free)
              : scope.whole(in, call.callee().ins().get(given.size()).type()));
    }
    List<Kind> results = Scope.results(call.callee(), given, i -> call.ins().get(i).place());
    for (int i = 0; i < results.size(); i++) {
      Scope.requireFits(
          results.get(i),
          collected.get(i),
          call.outs().get(i).place(),
          "this part of " + call.out(i));
    }
  }

  private static boolean mayLeave(List<Index> indices, Kind kind, Map<String, Size> free) {
    return IntStream.range(0, Math.min(indices.size(), kind.extents().size()))
        .anyMatch(axis ->
            !(indices.get(axis) instanceof Whole
                || (indices.get(axis) instanceof At(Variable variable, Place _)
                    && kind.extents().get(axis).equals(free.get(variable.name())))));
  }

  private static void checkBorder(Border border, Type type, Place place) {
    try {
      Lockstep.zeros(type.dtype, 1).pad(1, border);
    } catch (IllegalArgumentException | ArithmeticException _) {
      throw place.error("the border's value is no %s", type);
    }
  }

  /** What each virtual processor gives to an output. The first output defines the processors. */
  private static Kind collected(Argument out, Scope scope, SequencedMap<String, Size> free) {
    Kind kind = scope.output(out);
    boolean defines = free.isEmpty();
    Set<String> seen = new HashSet<>();
    List<Size> own = new ArrayList<>();
    List<Index> indices = ((Reference) out).indices();
    for (int axis = 0; axis < indices.size(); axis++) {
      Size extent = kind.extents().get(axis);
      if (indices.get(axis) instanceof Whole) {
        own.add(extent);
      } else if (indices.get(axis) instanceof At(Variable variable, Place place)
          && variable.isFree()
          && seen.add(variable.name())) {
        Size known =
            defines
                ? free.computeIfAbsent(variable.name(), _ -> extent)
                : free.getOrDefault(variable.name(), extent);
        if (!known.equals(extent)) {
          throw place.error(
              "%s runs to %s in the first output, and to %s here", variable.name(), known, extent);
        }
      } else {
        throw indices
            .get(axis)
            .place()
            .error("an output's index is [] or a free variable of its own, such as [*i]");
      }
    }
    if (seen.isEmpty() || !seen.equals(free.keySet())) {
      throw out.place()
          .error("each output of a map needs the same free variables, and at least one");
    }
    return new Kind(kind.type(), own);
  }

  /** What each virtual processor gets of an input. */
  private static Kind distributed(Reference in, Scope scope, Map<String, Size> free) {
    Kind kind = Scope.indexed(in, scope.read(in.name()));
    Set<String> seen = new HashSet<>();
    List<Size> own = new ArrayList<>(in.indices().isEmpty() ? kind.extents() : List.of());
    for (int axis = 0; axis < in.indices().size(); axis++) {
      Index index = in.indices().get(axis);
      Size extent = kind.extents().get(axis);
      if (index instanceof Reduced) {
        throw index
            .place()
            .error("[*] is for a reduce; a map's index is a free variable, such as [*i]");
      }
      Selection selection = Selection.of(index, extent, scope.sizes);
      List<String> variables = selection.first().freeVariables();
      if (variables.size() > 1 || (variables.size() == 1 && !seen.add(variables.getFirst()))) {
        throw index
            .place()
            .error("an index has one free variable, which no other index of its array has");
      }
      if (!selection.width().freeVariables().isEmpty()
          || (selection.width().isConstant()
              && selection.width().constant() < 1
              && index instanceof Span)) {
        throw index
            .place()
            .error("a slice runs upwards, and is equally long for every virtual processor");
      }
      Size range =
          index instanceof At(Variable variable, Place _) ? free.get(variable.name()) : null;
      // Unrelated sizes are a slip, which reading zeros outside would hide.
      if (range != null
          && !range.isConstant()
          && !extent.isConstant()
          && isName(range)
          && isName(extent)
          && !range.equals(extent)) {
        throw index
            .place()
            .error(
                "%s runs to %s, but this axis of %s to %s",
                variables.getFirst(), range, in.name(), extent);
      }
      if (!(index instanceof At)) {
        own.add(selection.width());
      }
    }
    return new Kind(kind.type(), own);
  }

  private static boolean isName(Size size) {
    return size.terms().size() == 1
        && size.equals(Size.unknown(size.terms().firstKey()))
        && !size.toString().startsWith("(");
  }

  static void reduce(Call call, Scope scope) {
    Definition operator = call.callee();
    int count = call.ins().size();
    if (operator.outs().size() != count) {
      throw call.place().error("a reduce gives as many arrays as it takes");
    }
    List<Kind> elements = new ArrayList<>();
    List<List<Size>> kept = new ArrayList<>();
    List<List<Size>> shapes = new ArrayList<>();
    for (Argument in : call.ins()) {
      if (!(in instanceof Reference reference)
          || reference.indices().stream().noneMatch(Reduced.class::isInstance)) {
        throw in.place()
            .error(
                "a reduce takes an array with [*] for each axis to reduce, and [] for the others");
      }
      Kind kind = Scope.indexed(reference, scope.read(reference.name()));
      List<Size> others = extents(reference, kind, Whole.class);
      List<Size> reduced = extents(reference, kind, Reduced.class);
      if (others.size() + reduced.size() < kind.extents().size()) {
        throw in.place().error("an index of a reduce is [*] or []");
      }
      Declaration operand = operator.ins().get(elements.size());
      int outer = Math.max(0, others.size() - operand.rank());
      shapes.add(
          Stream.of(others.subList(0, outer), List.of(Size.of(-1)), reduced)
              .flatMap(List::stream)
              .toList());
      if (!shapes.getLast().equals(shapes.getFirst())) {
        throw in.place().error("the arrays of a reduce need the same shape");
      }
      elements.add(new Kind(kind.type(), others.subList(outer, others.size())));
      kept.add(others);
    }
    List<Kind> twice = Stream.of(elements, elements).flatMap(List::stream).toList();
    List<Kind> results = Scope.results(operator, twice, i -> call.ins().get(i % count).place());
    for (int i = 0; i < count; i++) {
      Kind result = results.get(i);
      if (operator.ins().get(i).type() != result.type()
          || operator.ins().get(count + i).type() != result.type()
          || !result.extents().equals(elements.get(i).extents())) {
        throw call.place()
            .error(
                "an operator takes two of what it gives, and %s gives %s", operator.name(), result);
      }
      Scope.requireFits(
          new Kind(result.type(), kept.get(i)),
          scope.output(call.outs().get(i)),
          call.outs().get(i).place(),
          call.out(i).text());
      scope.whole(call.outs().get(i), result.type());
    }
  }

  private static List<Size> extents(Reference in, Kind kind, Class<? extends Index> indexed) {
    return IntStream.range(0, in.indices().size())
        .filter(axis -> indexed.isInstance(in.indices().get(axis)))
        .mapToObj(kind.extents()::get)
        .toList();
  }
}
