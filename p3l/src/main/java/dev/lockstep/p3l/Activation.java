package dev.lockstep.p3l;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.p3l.Syntax.Argument;
import dev.lockstep.p3l.Syntax.Call;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Literal;
import dev.lockstep.p3l.Syntax.Local;
import dev.lockstep.p3l.Syntax.Name;
import dev.lockstep.p3l.Syntax.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One call of a module: its sizes, and the values that its names have so far. */
final class Activation {
  final Definition module;
  final Processors processors;
  final Map<String, Size> sizes;
  private final Map<String, NdArray> values = new HashMap<>();

  Activation(Definition module, List<NdArray> inputs, Processors processors) {
    this.module = module;
    this.processors = processors;
    this.sizes = module.sizesOf(inputs);
    for (int i = 0; i < inputs.size(); i++) {
      values.put(
          module.ins().get(i).name().text(),
          inputs.get(i).astype(module.ins().get(i).type().dtype));
    }
  }

  NdArray get(Name name) {
    Size size = sizes.get(name.text());
    return size != null
        ? processors.shared(Lockstep.full(DType.I32, size.constant()))
        : Objects.requireNonNull(values.get(name.text()));
  }

  /** Without regard to its indices. */
  NdArray get(Argument argument) {
    return argument instanceof Literal literal
        ? processors.shared(valueOf(literal))
        : get(((Reference) argument).name());
  }

  static NdArray valueOf(Literal literal) {
    return switch (literal.value()) {
      case Long whole -> Lockstep.full(DType.I64, whole);
      case Double real -> Lockstep.full(DType.F64, real);
      default -> Lockstep.array((boolean) literal.value()).squeeze();
    };
  }

  /** Gives one of a call's results its name, and the type that the name is declared with. */
  void set(Call call, int index, NdArray value) {
    values.put(call.out(index).text(), value.astype(typeOf(module, call, index)));
  }

  static DType typeOf(Definition module, Call call, int index) {
    return (call.outs().get(index) instanceof Local(Declaration local)
            ? local
            : outputOf(module, call.out(index)).orElse(call.callee().outs().get(index)))
        .type()
        .dtype;
  }

  static Optional<Declaration> outputOf(Definition module, Name name) {
    return module.outs().stream().filter(out -> out.name().text().equals(name.text())).findAny();
  }

  List<NdArray> inputs() {
    return module.ins().stream().map(in -> get(in.name())).toList();
  }

  List<NdArray> outputs() {
    return module.outs().stream().map(out -> get(out.name())).toList();
  }
}
