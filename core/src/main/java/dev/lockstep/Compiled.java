package dev.lockstep;

import dev.lockstep.engine.BoundedCache;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Executable;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Snapshot;
import dev.lockstep.graph.Storage;
import dev.lockstep.graph.Value;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function of arrays that is traced once for each combination of argument types and shapes, and
 * then runs at once, with almost no overhead. It is safe to share between threads.
 *
 * <p>An argument is an {@link NdArray}, a number, or anything that {@link Lockstep#array(Object)}
 * takes. A flat Java array is read in place, afresh at each call, and no reference to it is kept.
 */
public final class Compiled {
  private static final int MAX_TRACES = 16;

  /** A function of three arrays. */
  @FunctionalInterface
  public interface Ternary {
    NdArray apply(NdArray a, NdArray b, NdArray c);
  }

  private record Parameter(ScalarType type, Shape shape, boolean weak) {
    /** The argument's elements, if it is an array of just this kind that needs no computing. */
    @Nullable Storage storageOf(Object argument) {
      if (argument instanceof NdArray array) {
        return array.type() == type && array.isWeak() == weak && array.extents().equals(shape)
            ? array.value().storage()
            : null;
      }
      boolean fits =
          argument != null
              && argument.getClass().componentType() == type.primitive()
              && !type.isUnsigned()
              && shape.rank() == 1
              && Array.getLength(argument) == shape.size();
      return fits ? new HeapStorage(argument) : null;
    }
  }

  private record Signature(Engine engine, List<Parameter> parameters) {}

  /**
   * The function for one signature.
   *
   * @param inputs what the function captured, after an empty slot for each parameter
   */
  private record Trace(
      Signature signature,
      Executable executable,
      Program program,
      List<@Nullable Storage> inputs,
      List<Parameter> results) {}

  private final UnaryOperator<List<NdArray>> function;
  private final int arity;
  private final BoundedCache<Signature, Trace> traces = new BoundedCache<>(MAX_TRACES, _ -> 1);
  private volatile @Nullable Trace latest;

  /** An arity of -1 takes any number of arguments. */
  Compiled(int arity, UnaryOperator<List<NdArray>> function) {
    this.arity = arity;
    this.function = function;
  }

  /** Computes the function's only result. */
  public NdArray apply(Object... arguments) {
    return only(applyAll(arguments));
  }

  /** Computes all the function's results. */
  public List<NdArray> applyAll(Object... arguments) {
    List<NdArray> arrays = asArrays(arguments, Lockstep::wrap);
    if (arrays.stream().anyMatch(array -> array.value().isTraced())) {
      // Called while an enclosing function is traced, it becomes part of that one.
      return function.apply(asArrays(arguments, Lockstep::array));
    }
    Trace trace = traceFor(arrays);
    List<Storage> storages = trace.executable().run(inputs(trace, arrays));
    List<NdArray> results = new ArrayList<>();
    for (Parameter result : trace.results()) {
      results.add(NdArray.stored(result.shape(), result.type(), storages.get(results.size())));
    }
    return List.copyOf(results);
  }

  /**
   * Computes the only result into a flat Java array of its type and size, and returns that array.
   * It may also be one of the arguments.
   */
  public <T> T into(T target, Object... arguments) {
    Trace trace = latest;
    Storage[] inputs = trace == null ? null : inputsIfUnchanged(trace, arguments);
    if (trace == null || inputs == null) {
      List<NdArray> arrays = asArrays(arguments, Lockstep::wrap);
      trace = traceFor(arrays);
      inputs = inputs(trace, arrays);
    }
    Parameter result = only(trace.results());
    JavaArrays.requireTarget(target, result.type(), result.shape());
    trace.executable().runInto(inputs, target);
    return target;
  }

  /** The results as lazy arrays, which are built from the trace and fuse with what uses them. */
  public List<NdArray> deferAll(NdArray... arguments) {
    List<NdArray> arrays = asArrays(arguments, Lockstep::array);
    Trace trace = traceFor(arrays);
    List<NdArray> built = new ArrayList<>();
    Map<List<Object>, List<Value>> loops = new HashMap<>();
    for (Program.Step step : trace.program().steps()) {
      if (step.node() instanceof Node.Input(int slot, Range range)) {
        built.add(
            slot < arrays.size()
                ? arrays.get(slot)
                : new NdArray(
                    Value.stored(
                        step.shape(),
                        step.type(),
                        Objects.requireNonNull(trace.inputs().get(slot)),
                        range)));
        continue;
      }
      NdArray[] operands = new NdArray[step.operands().size()];
      Arrays.setAll(operands, i -> built.get(step.operands().get(i)));
      built.add(NdArray.of(step.node(), step.shape(), step.type(), operands));
      if (step.node() instanceof Node.Result(Node.Loop loop, int _)) {
        loops
            .computeIfAbsent(List.of(loop, step.operands()), _ -> new ArrayList<>())
            .add(built.getLast().value());
      }
    }
    loops.values().forEach(Value::settleTogether);
    return trace.program().outputs().stream().map(built::get).toList();
  }

  /** The plan for arguments like these. See {@link NdArray#explain}. */
  public String explain(Object... arguments) {
    return traceFor(asArrays(arguments, Lockstep::wrap)).executable().explain();
  }

  private static <T> T only(List<T> results) {
    if (results.size() != 1) {
      throw Errors.argument(
          "compile", "the function has " + results.size() + " results; use applyAll");
    }
    return results.getFirst();
  }

  private List<NdArray> asArrays(Object[] given, Function<Object, NdArray> fromFlat) {
    // Java passes a lone nested array as the argument list itself.
    Object[] arguments = given.getClass().componentType().isArray() ? new Object[] {given} : given;
    if (arguments.length == 1 && arguments[0] instanceof List<?> list) {
      arguments = list.toArray();
    }
    if (arity >= 0 && arguments.length != arity) {
      throw Errors.argument(
          "compile", "the function takes " + arity + " arguments, not " + arguments.length);
    }
    List<NdArray> arrays = new ArrayList<>(arguments.length);
    for (Object argument : arguments) {
      arrays.add(
          switch (argument) {
            case null -> throw Errors.argument("compile", "argument " + arrays.size() + " is null");
            case NdArray array -> array;
            case Number number -> Lockstep.scalar(number);
            case Boolean bool -> Lockstep.array(bool).squeeze();
            default ->
                JavaArrays.isFlat(argument) ? fromFlat.apply(argument) : Lockstep.array(argument);
          });
    }
    return arrays;
  }

  /** The usual call, with arrays like the last ones, skips the lookup. Any other gives null. */
  private static Storage @Nullable [] inputsIfUnchanged(Trace trace, Object[] arguments) {
    List<Parameter> parameters = trace.signature().parameters();
    if (arguments.length != parameters.size()
        || arguments.getClass() != Object[].class
        || !trace.signature().engine().equals(Settings.engine())) {
      return null;
    }
    Storage[] inputs = new Storage[trace.inputs().size()];
    for (int i = 0; i < arguments.length; i++) {
      Storage input = parameters.get(i).storageOf(arguments[i]);
      if (input == null) {
        return null;
      }
      inputs[i] = input;
    }
    return withCaptured(trace, inputs);
  }

  private static Storage[] inputs(Trace trace, List<NdArray> arrays) {
    Storage[] inputs = new Storage[trace.inputs().size()];
    for (int i = 0; i < arrays.size(); i++) {
      inputs[i] = Evaluator.storage(arrays.get(i).value());
    }
    return withCaptured(trace, inputs);
  }

  private static Storage[] withCaptured(Trace trace, Storage[] inputs) {
    for (int i = trace.signature().parameters().size(); i < inputs.length; i++) {
      inputs[i] = Objects.requireNonNull(trace.inputs().get(i));
    }
    return inputs;
  }

  private Trace traceFor(List<NdArray> arrays) {
    Trace trace = traces.get(new Signature(Settings.engine(), parametersOf(arrays)), this::trace);
    latest = trace;
    return trace;
  }

  private static List<Parameter> parametersOf(List<NdArray> arrays) {
    List<Parameter> parameters = new ArrayList<>(arrays.size());
    for (NdArray array : arrays) {
      parameters.add(new Parameter(array.type(), array.extents(), array.isWeak()));
    }
    return parameters;
  }

  private Trace trace(Signature signature) {
    List<NdArray> parameters = new ArrayList<>();
    for (Parameter parameter : signature.parameters()) {
      Value value = Value.parameter(parameter.shape(), parameter.type());
      parameters.add(parameter.weak() ? NdArray.weak(value, null) : new NdArray(value));
    }
    List<NdArray> results = function.apply(List.copyOf(parameters));
    List<Value> inputs = NdArray.values(parameters);
    List<Value> outputs = NdArray.values(results);
    // Costly work that does not depend on the arguments is done now, not at every call.
    Evaluator.keep(
        Retention.worthKeeping(Snapshot.of(inputs, outputs), outputs, value -> !value.isTraced()));
    Snapshot snapshot = Snapshot.of(inputs, outputs);
    Program program = snapshot.program(outputs);
    return new Trace(
        signature,
        Settings.engine().prepare(program),
        program,
        Arrays.asList(snapshot.storages()),
        parametersOf(results));
  }
}
