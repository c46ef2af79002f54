package dev.lockstep.p3l;

import dev.lockstep.Border;
import dev.lockstep.Compiled;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Composition;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Farm;
import dev.lockstep.p3l.Syntax.Pipeline;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.p3l.Syntax.Sequential;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Builds a module's graph on the array API. Nested maps flatten, since each only adds axes to the
 * arrays that it passes on: see {@link Processors}.
 */
final class Interpreter {
  private final Map<String, Body> bodies;
  private final Map<String, Definition> conditions;

  Interpreter(Map<String, Body> bodies, Map<String, Definition> conditions) {
    this.bodies = bodies;
    this.conditions = conditions;
  }

  /** For calls from outside. Each new shape is interpreted once, if no value is needed for that. */
  UnaryOperator<List<NdArray>> entry(Definition module) {
    if (needsValues(module, true)) {
      return inputs -> call(module, inputs, Processors.ONE);
    }
    Compiled traced = Lockstep.compileAll(inputs -> call(module, inputs, Processors.ONE.traced()));
    return inputs -> traced.deferAll(inputs.toArray(new NdArray[0]));
  }

  private boolean needsValues(Definition module, boolean isAlone) {
    Syntax.Construct construct = module.construct();
    boolean spreads = construct instanceof Syntax.Mapping || construct instanceof Syntax.Reduction;
    return switch (construct) {
      case Sequential _ ->
          bodyOf(module).isEager()
              || (isAlone && module.ins().stream().anyMatch(in -> in.rank() > 0));
      case Syntax.Repetition loop when isAlone && loop.times() instanceof Reference -> true;
      default ->
          construct.calls().stream()
              .anyMatch(call -> needsValues(call.callee(), isAlone && !spreads));
    };
  }

  List<NdArray> call(Definition module, List<NdArray> inputs, Processors processors) {
    Activation own = new Activation(module, inputs, processors);
    switch (module.construct()) {
      case Sequential _ -> {
        return bodyOf(module).apply(own.inputs(), own.sizes, processors);
      }
      case Syntax.Repetition loop -> {
        return new Looping(this, own, loop, conditions.get(module.name().text())).results();
      }
      case Syntax.Mapping(List<Call> calls, Border border) ->
          new Distribution(own, calls.getFirst(), border).run(this);
      case Syntax.Reduction(List<Call> calls) -> Reducing.run(this, own, calls.getFirst());
      case Composition _, Pipeline _, Farm _ -> callInOrder(own);
    }
    return own.outputs();
  }

  void callInOrder(Activation own) {
    for (Call call : own.module.construct().calls()) {
      List<NdArray> results =
          call(call.callee(), call.ins().stream().map(own::get).toList(), own.processors);
      for (int i = 0; i < results.size(); i++) {
        own.set(call, i, results.get(i));
      }
    }
  }

  Body bodyOf(Definition module) {
    return Objects.requireNonNull(bodies.get(module.name().text()));
  }
}
