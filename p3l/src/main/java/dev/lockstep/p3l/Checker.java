package dev.lockstep.p3l;

import dev.lockstep.p3l.Scope.Kind;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Farm;
import dev.lockstep.p3l.Syntax.Feedback;
import dev.lockstep.p3l.Syntax.Index;
import dev.lockstep.p3l.Syntax.Java;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Pipeline;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Sequential;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks names, types and shapes, so that a program that loads can fail only on its data. */
final class Checker {
  private static final int MAX_NESTING = 64;

  /** Once each call is written out. */
  private static final int MAX_CALLS = 10_000;

  private static final int MAX_PARAMETERS = 100;
  private static final int MAX_RANK = 8;

  /** What follows from the modules that one calls. */
  private record Summary(int nesting, long calls, boolean hasTasks) {}

  private final Map<String, Summary> summaries = new HashMap<>();

  /** For each loop's name, its condition as a module of the scalars in reach. */
  private final Map<String, Definition> conditions = new LinkedHashMap<>();

  private Checker() {}

  /** Gives the loops' conditions. */
  static Map<String, Definition> check(Syntax.Program program) {
    Checker checker = new Checker();
    program.modules().values().forEach(checker::check);
    return checker.conditions;
  }

  private void check(Definition module) {
    checkLimits(module);
    Scope scope = new Scope(module);
    for (Call call : module.construct().calls()) {
      int each = module.construct() instanceof Syntax.Reduction ? 2 : 1;
      Definition callee = call.callee();
      if (call.ins().size() * each != callee.ins().size()
          || call.outs().size() != callee.outs().size()) {
        throw call.place()
            .error(
                "%s has %d in and %d out, and this needs %d and %d",
                callee.name(),
                callee.ins().size(),
                callee.outs().size(),
                call.ins().size() * each,
                call.outs().size());
      }
      switch (module.construct()) {
        case Syntax.Mapping map -> DataParallelChecks.map(call, scope, map.border());
        case Syntax.Reduction _ -> DataParallelChecks.reduce(call, scope);
        default -> checkWhole(call, scope);
      }
    }
    for (Declaration out : module.outs()) {
      if (!(module.construct() instanceof Sequential)
          && !scope.values.containsKey(out.name().text())) {
        throw out.name().place().error("nothing gives %s a value", out.name());
      }
    }
    if (module.construct() instanceof Syntax.Repetition loop) {
      checkLoop(module, loop, scope);
    }
  }

  private void checkLimits(Definition module) {
    Syntax.Construct construct = module.construct();
    boolean isTask = construct instanceof Pipeline || construct instanceof Farm;
    Summary summary = new Summary(1, 1, isTask);
    for (Call call : construct.calls()) {
      Summary inner = Objects.requireNonNull(summaries.get(call.callee().name().text()));
      if (inner.hasTasks && !isTask && !(construct instanceof Syntax.Repetition)) {
        throw call.place()
            .error(
                "%s works on a stream, so only a farm, a pipe or a loop can hold it",
                call.callee().name());
      }
      summary =
          new Summary(
              Math.max(summary.nesting, inner.nesting + 1),
              summary.calls + inner.calls,
              summary.hasTasks || inner.hasTasks);
    }
    List<Declaration> all = Stream.concat(module.ins().stream(), module.outs().stream()).toList();
    if (summary.nesting > MAX_NESTING || summary.calls > MAX_CALLS) {
      throw module
          .name()
          .place()
          .error(
              "modules nest at most %d deep, and come to at most %d calls", MAX_NESTING, MAX_CALLS);
    }
    if (all.size() > MAX_PARAMETERS || all.stream().anyMatch(each -> each.rank() > MAX_RANK)) {
      throw module
          .name()
          .place()
          .error(
              "a module has at most %d inputs and outputs, of at most %d axes",
              MAX_PARAMETERS, MAX_RANK);
    }
    summaries.put(module.name().text(), summary);
  }

  private static void checkWhole(Call call, Scope scope) {
    List<Kind> given =
        IntStream.range(0, call.ins().size())
            .mapToObj(i -> scope.whole(call.ins().get(i), call.callee().ins().get(i).type()))
            .toList();
    List<Kind> results = Scope.results(call.callee(), given, i -> call.ins().get(i).place());
    for (int i = 0; i < results.size(); i++) {
      scope.assign(call.outs().get(i), results.get(i));
    }
  }

  private void checkLoop(Definition module, Syntax.Repetition loop, Scope scope) {
    Set<String> inputs =
        module.ins().stream().map(in -> in.name().text()).collect(Collectors.toSet());
    Set<String> unfed = new HashSet<>(inputs);
    for (Feedback each : loop.feedback()) {
      if (!unfed.remove(each.input().text())) {
        throw each.input()
            .place()
            .error("feedback goes to an input of the loop, and to each at most once");
      }
      Scope.requireFits(
          scope.read(each.result()),
          scope.read(each.input()),
          each.result().place(),
          each.input().text());
    }
    if (loop.times() instanceof Reference(Name name, List<Index> _)) {
      Scope.requireFits(
          scope.read(name), new Kind(Type.LONG, List.of()), name.place(), "the count");
      if (!inputs.contains(name.text()) && !scope.sizes.containsKey(name.text())) {
        throw name.place().error("the count must be an input or a size");
      }
    }
    Java until = loop.until();
    if (until != null) {
      // Only what it mentions, since the rest need not be computed for it.
      Set<String> words =
          Set.copyOf(
              Arrays.asList(
                  until
                      .text()
                      .replaceAll("\\.\\s*\\w+|\\b\\w++\\s*\\(", " ")
                      .split("[^\\p{L}\\p{Nd}_]+", -1)));
      List<Declaration> ins = new ArrayList<>();
      for (String word :
          Stream.concat(scope.sizes.keySet().stream(), scope.values.keySet().stream())
              .filter(words::contains)
              .toList()) {
        Name name =
            new Name(word, until.place().at(until.place().offset() + until.text().indexOf(word)));
        if (!scope.read(name).extents().isEmpty()) {
          throw name.place()
              .error(
                  "a condition takes scalars, and %s is %s; reduce it first",
                  name, scope.read(name));
        }
        ins.add(new Declaration(scope.read(name).type(), name, List.of()));
      }
      Declaration done =
          new Declaration(Type.BOOL, new Name(Bodies.DONE, until.place()), List.of());
      conditions.put(
          module.name().text(),
          new Definition(
              new Name("until " + module.name(), until.place()),
              ins,
              List.of(done),
              new Sequential(until)));
    }
  }
}
