package dev.lockstep.p3l;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Farm;
import dev.lockstep.p3l.Syntax.Pipeline;
import dev.lockstep.p3l.Syntax.Reference;
import dev.lockstep.skeleton.Skeleton;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns farms and pipes into skeletons. Any other module is one stage. What passes from stage to
 * stage is every array so far, each under a key for the stage that made it.
 */
final class Streaming {
  /** The arrays of one input. As a map, they are computed at the end of each stage. */
  private static final class Parcel<I> extends AbstractMap<Object, NdArray> {
    final I input;
    private final Map<Object, NdArray> arrays = new HashMap<>();

    Parcel(I input) {
      this.input = input;
    }

    @Override
    public Set<Entry<Object, NdArray>> entrySet() {
      return arrays.entrySet();
    }

    Parcel<I> with(List<Object> keys, List<NdArray> values) {
      IntStream.range(0, keys.size()).forEach(i -> arrays.put(keys.get(i), values.get(i)));
      return this;
    }
  }

  /** Finds a value in a parcel. */
  private interface Wire {
    NdArray from(Parcel<?> parcel);

    default Wire as(DType type) {
      return parcel -> from(parcel).astype(type);
    }
  }

  private record Wired<I>(Skeleton<Parcel<I>, Parcel<I>> skeleton, List<Wire> outputs) {}

  private Streaming() {}

  static <I, O> Skeleton<I, O> of(
      Interpreter interpreter,
      Definition module,
      Skeleton.Work<I, List<NdArray>> read,
      P3lModule.Finish<I, O> write) {
    List<Object> keys = keys(module.ins().size());
    Wired<I> wired = wired(interpreter, module, wires(keys));
    Skeleton<I, Parcel<I>> first =
        Skeleton.seq("read", input -> new Parcel<>(input).with(keys, read.apply(input)));
    Skeleton<Parcel<I>, O> last =
        Skeleton.seq("write", parcel -> write.apply(parcel.input, values(wired.outputs(), parcel)));
    return Skeleton.pipe(Skeleton.farm(first), wired.skeleton(), Skeleton.farm(last));
  }

  private static <I> Wired<I> wired(Interpreter interpreter, Definition module, List<Wire> inputs) {
    if (!(module.construct() instanceof Pipeline || module.construct() instanceof Farm)) {
      List<Object> keys = keys(module.outs().size());
      UnaryOperator<List<NdArray>> entry = interpreter.entry(module);
      return new Wired<>(
          Skeleton.seq(
              module.name().text(),
              parcel -> parcel.with(keys, entry.apply(values(inputs, parcel)))),
          wires(keys));
    }
    Map<String, Wire> named = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      named.put(
          module.ins().get(i).name().text(), inputs.get(i).as(module.ins().get(i).type().dtype));
    }
    List<Skeleton<Parcel<I>, Parcel<I>>> stages = new ArrayList<>();
    for (Call call : module.construct().calls()) {
      List<Wire> given = new ArrayList<>();
      for (Argument in : call.ins()) {
        Wire known = in instanceof Reference reference ? named.get(reference.name().text()) : null;
        given.add(
            known != null
                ? known
                : parcel -> new Activation(module, values(inputs, parcel), Processors.ONE).get(in));
      }
      Wired<I> stage = wired(interpreter, call.callee(), given);
      stages.add(stage.skeleton());
      for (int i = 0; i < call.outs().size(); i++) {
        named.put(
            call.out(i).text(), stage.outputs().get(i).as(Activation.typeOf(module, call, i)));
      }
    }
    Skeleton<Parcel<I>, Parcel<I>> all = stages.stream().reduce(Skeleton::pipe).orElseThrow();
    return new Wired<>(
        module.construct() instanceof Farm ? Skeleton.farm(all) : all,
        module.outs().stream()
            .map(out -> Objects.requireNonNull(named.get(out.name().text())))
            .toList());
  }

  private static List<Object> keys(int count) {
    return Stream.generate(Object::new).limit(count).toList();
  }

  private static List<Wire> wires(List<Object> keys) {
    return keys.stream()
        .<Wire>map(key -> parcel -> Objects.requireNonNull(parcel.arrays.get(key)))
        .toList();
  }

  private static List<NdArray> values(List<Wire> wires, Parcel<?> parcel) {
    return wires.stream().map(wire -> wire.from(parcel)).toList();
  }
}
