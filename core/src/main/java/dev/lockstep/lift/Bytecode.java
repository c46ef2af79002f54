package dev.lockstep.lift;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A method's instructions by number, with their source lines. One number more is its exit. */
final class Bytecode {
  final Class<?> owner;
  final int locals;
  final Flow flow;
  private final String file;
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final Map<Label, Integer> targets = new HashMap<>();

  Bytecode(Class<?> owner, String file, CodeAttribute code) {
    this.owner = owner;
    this.file = file;
    this.locals = code.maxLocals();
    int line = 0;
    for (CodeElement element : code) {
      if (element instanceof Instruction instruction) {
        instructions.add(instruction);
        lines.add(line);
      } else if (element instanceof LabelTarget target) {
        targets.put(target.label(), instructions.size());
      } else if (element instanceof LineNumber number) {
        line = number.line();
      }
    }
    this.flow = new Flow(IntStream.rangeClosed(0, exit()).mapToObj(this::successors).toList());
  }

  int exit() {
    return instructions.size();
  }

  Instruction at(int index) {
    return instructions.get(index);
  }

  int target(Label label) {
    return Objects.requireNonNull(targets.get(label));
  }

  private List<Integer> successors(int index) {
    if (index == exit()) {
      return List.of();
    }
    return switch (at(index)) {
      case BranchInstruction jump when isGoto(jump) -> List.of(target(jump.target()));
      case BranchInstruction branch -> List.of(target(branch.target()), index + 1);
      case TableSwitchInstruction table -> targets(table.cases(), table.defaultTarget());
      case LookupSwitchInstruction lookup -> targets(lookup.cases(), lookup.defaultTarget());
      case ReturnInstruction _ -> List.of(exit());
      case ThrowInstruction _ -> List.of();
      default -> List.of(index + 1);
    };
  }

  static boolean isGoto(BranchInstruction branch) {
    return branch.opcode() == Opcode.GOTO || branch.opcode() == Opcode.GOTO_W;
  }

  private List<Integer> targets(List<SwitchCase> cases, Label otherwise) {
    return Stream.concat(cases.stream().map(SwitchCase::target), Stream.of(otherwise))
        .map(this::target)
        .toList();
  }

  /** Such as {@code invokevirtual java.util.List.get at Main.java:12}. */
  String describe(int index) {
    Instruction instruction = at(index);
    String operand =
        switch (instruction) {
          case InvokeInstruction call -> " " + call.owner().asInternalName() + "." + call.name();
          case FieldInstruction field -> " " + field.owner().asInternalName() + "." + field.name();
          case NewObjectInstruction made -> " " + made.className().asInternalName();
          case InvokeDynamicInstruction call -> " " + call.name();
          default -> "";
        };
    int line = lines.get(index);
    return instruction.opcode().name().toLowerCase(Locale.ROOT)
        + operand.replace('/', '.')
        + " at "
        + file
        + (line == 0 ? "" : ":" + line);
  }
}
