package dev.lockstep.cluster.lower;

import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Phase;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.cluster.spmd.Work;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the instructions of a program or of a loop's body, and frees each variable after its
 * last use.
 */
final class Emitter {
  final Target target;
  private final @Nullable Emitter outer;
  private final List<Instruction> instructions = new ArrayList<>();

  private final Set<Variable> inputs = new HashSet<>();

  // Shared by all the emitters of a program.
  private final Map<Variable, Emitter> homes;
  final SequencedMap<Variable, Storage> constants;

  Emitter(Target target) {
    this.target = target;
    this.outer = null;
    this.homes = new LinkedHashMap<>();
    this.constants = new LinkedHashMap<>();
  }

  Emitter(Emitter outer) {
    this.target = outer.target;
    this.outer = outer;
    this.homes = outer.homes;
    this.constants = outer.constants;
  }

  Emitter outermost() {
    return outer == null ? this : outer.outermost();
  }

  boolean isInLoop() {
    return outer != null;
  }

  Variable variable(ScalarType type, Layout layout) {
    Variable variable = new Variable(homes.size(), type, layout);
    homes.put(variable, this);
    return variable;
  }

  List<Variable> variables(List<ScalarType> types, Layout layout) {
    return types.stream().map(type -> variable(type, layout)).toList();
  }

  /** One that comes from outside. A scalar is part of the program, which every processor has. */
  Variable input(ScalarType type, Shape shape) {
    Variable input =
        outermost()
            .variable(type, shape.size() <= 1 ? Layout.everywhere(shape) : Layout.atRoot(shape));
    outermost().inputs.add(input);
    return input;
  }

  boolean isInput(Variable variable) {
    return outermost().inputs.contains(variable);
  }

  /**
   * Where it is computed. An outer one's instructions come before the loop that is being lowered.
   */
  Emitter homeOf(Variable variable) {
    return Objects.requireNonNull(homes.get(variable));
  }

  /** For a loop's state, which changes in the body although it outlives each turn. */
  void adopt(Variable variable) {
    homes.put(variable, this);
  }

  void emit(Instruction instruction) {
    instructions.add(instruction);
  }

  @SafeVarargs
  final void call(String name, Work work, List<Variable>... variables) {
    List<Variable> all = new ArrayList<>();
    for (List<Variable> some : variables) {
      all.addAll(some);
    }
    emit(new Instruction.Call(name, work, all));
  }

  /** One that turns out to send nothing is only a call. */
  void collective(
      Instruction.Kind kind,
      String algorithm,
      List<? extends Phase> phases,
      List<Variable> variables,
      boolean isLoading) {
    List<Phase> needed = new ArrayList<>(phases);
    needed.removeIf(phase -> phase instanceof Round.Fixed round && round.messages().isEmpty());
    if (needed.stream().anyMatch(Round.class::isInstance)) {
      emit(new Instruction.Collective(kind, algorithm, needed, variables, isLoading));
    } else {
      needed.forEach(phase -> call(algorithm, (Work) phase, variables));
    }
  }

  List<Instruction> finish(List<Variable> kept) {
    Set<Variable> seen = new HashSet<>(kept);
    List<Instruction> backwards = new ArrayList<>();
    for (Instruction instruction : instructions.reversed()) {
      List<Variable> dead =
          instruction.variables().stream()
              .filter(each -> equals(homeOf(each)) && seen.add(each))
              .toList();
      if (!dead.isEmpty()) {
        backwards.add(new Instruction.Free(dead));
      }
      backwards.add(instruction);
    }
    return List.copyOf(backwards.reversed());
  }
}
