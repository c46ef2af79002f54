package dev.lockstep.lift;

import dev.lockstep.lift.Walker.Edge;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs single instructions on symbols, and keeps the condition under which Java would throw. */
final class Interpreter {
  private static final int MAX_STEPS = 300_000;
  private static final int MAX_TERMS = 100_000;

  final FormulaBuilder builder;
  final Captures captures;
  final ClassFiles classes = new ClassFiles();
  final Heap heap = new Heap(this);
  final Calls calls = new Calls(this);
  private Expr throwing;
  private int steps;

  /** Ends a route on which every element throws. */
  @SuppressWarnings("serial")
  static final class Thrown extends RuntimeException {
    Thrown() {
      super(null, null, false, false);
    }
  }

  Interpreter(FormulaBuilder builder, Captures captures) {
    this.builder = builder;
    this.captures = captures;
    this.throwing = builder.literal(ScalarType.BOOL, 0);
  }

  int steps() {
    return steps;
  }

  Expr throwing() {
    return throwing;
  }

  void resetThrowing(Expr earlier) {
    throwing = earlier;
  }

  void throwsOn(State state) {
    throwing = throwing.or(state.route.holds());
  }

  /** Elements that meet the condition carry on with a meaningless value, which is never seen. */
  void throwsIf(State state, Expr condition) {
    if (condition.is(1)) {
      throw new Thrown();
    }
    throwing = throwing.or(state.route.holds().and(condition));
  }

  /** Changes the state as one instruction does, and tells where it goes next. */
  List<Edge> step(Bytecode code, int at, State state) {
    try {
      if (++steps > MAX_STEPS || builder.size() > MAX_TERMS) {
        throw new Unliftable("the code is too long once its calls and loops are written out");
      }
      return switch (code.at(at)) {
        case BranchInstruction jump when Bytecode.isGoto(jump) ->
            List.of(new Edge(code.target(jump.target()), state));
        case BranchInstruction branch ->
            fork(state, condition(branch.opcode(), state), code.target(branch.target()), at + 1);
        case TableSwitchInstruction table ->
            fork(code, state, table.cases(), table.defaultTarget());
        case LookupSwitchInstruction lookup ->
            fork(code, state, lookup.cases(), lookup.defaultTarget());
        case ReturnInstruction exit -> {
          Symbol result =
              exit.typeKind() == TypeKind.VOID ? Symbol.NOTHING : state.pop(exit.typeKind());
          yield List.of(new Edge(code.exit(), new State(state.route, List.of(result), state.heap)));
        }
        case ThrowInstruction _ -> throw new Thrown();
        case Instruction other -> {
          execute(other, code.owner, state);
          yield List.of(new Edge(at + 1, state));
        }
      };
    } catch (Thrown _) {
      throwsOn(state);
      return List.of();
    } catch (Unliftable stop) {
      throw ClassFiles.isPlatform(code.owner) ? stop : stop.at(code.describe(at));
    }
  }

  private static List<Edge> fork(State state, Expr taken, int target, int next) {
    if (taken.is(0) || taken.is(1)) {
      return List.of(new Edge(taken.is(1) ? target : next, state));
    }
    return List.of(new Edge(target, state.where(taken)), new Edge(next, state.where(taken.not())));
  }

  private static List<Edge> fork(
      Bytecode code, State state, List<SwitchCase> cases, Label otherwise) {
    Expr key = state.popNumber(TypeKind.INT);
    Map<Integer, Expr> conditions = new TreeMap<>();
    for (SwitchCase each : cases) {
      conditions.merge(code.target(each.target()), key.eq(each.caseValue()), Expr::or);
    }
    conditions.remove(code.target(otherwise));
    List<Edge> edges = new ArrayList<>();
    State rest = state;
    for (Map.Entry<Integer, Expr> arm : conditions.entrySet()) {
      if (arm.getValue().is(1)) {
        return List.of(new Edge(arm.getKey(), state));
      }
      if (!arm.getValue().is(0)) {
        edges.add(new Edge(arm.getKey(), rest.where(arm.getValue())));
        rest = rest.where(arm.getValue().not());
      }
    }
    edges.add(new Edge(code.target(otherwise), rest));
    return List.copyOf(edges);
  }

  private Expr condition(Opcode opcode, State state) {
    Symbol top = state.pop(TypeKind.INT);
    String relation = opcode.name().substring(opcode.name().length() - 2);
    return switch (opcode) {
      case IFNULL -> heap.same(top, new Symbol.Null());
      case IFNONNULL -> heap.same(top, new Symbol.Null()).not();
      case IF_ACMPEQ -> heap.same(top, state.pop(TypeKind.REFERENCE));
      case IF_ACMPNE -> heap.same(top, state.pop(TypeKind.REFERENCE)).not();
      case IFEQ, IFNE, IFLT, IFLE, IFGT, IFGE ->
          Arithmetic.holds(
              relation,
              top instanceof Symbol.Comparison comparison
                  ? comparison
                  : new Symbol.Comparison(Symbol.number(top), integer(0), false));
      default ->
          Arithmetic.holds(
              relation,
              new Symbol.Comparison(state.popNumber(TypeKind.INT), Symbol.number(top), false));
    };
  }

  Expr integer(int value) {
    return builder.literal(ScalarType.I32, value);
  }

  private void execute(Instruction instruction, Class<?> context, State state) {
    switch (instruction) {
      case NopInstruction _ -> {}
      case ConstantInstruction constant -> state.push(constant(constant));
      case LoadInstruction load ->
          state.slots.addAll(
              List.copyOf(
                  state.slots.subList(load.slot(), load.slot() + load.typeKind().slotSize())));
      case StoreInstruction store -> {
        for (int i = store.typeKind().slotSize() - 1; i >= 0; i--) {
          state.slots.set(store.slot() + i, state.slots.removeLast());
        }
      }
      case IncrementInstruction step ->
          state.slots.set(
              step.slot(),
              new Symbol.Scalar(
                  Symbol.number(state.slots.get(step.slot())).plus(integer(step.constant()))));
      case StackInstruction shuffle -> shuffle(shuffle.opcode(), state);
      case ConvertInstruction convert ->
          state.push(
              JavaTypes.stored(
                  state.popNumber(convert.fromType()), JavaTypes.scalar(convert.toType())));
      case OperatorInstruction length when length.opcode() == Opcode.ARRAYLENGTH ->
          state.push(heap.length(state.pop(TypeKind.REFERENCE), state));
      case OperatorInstruction operator ->
          Arithmetic.execute(operator, state, bad -> throwsIf(state, bad));
      case InvokeInstruction call -> calls.invoke(call, context, state);
      case InvokeDynamicInstruction call -> calls.invokeDynamic(call, context, state);
      default -> heap.execute(instruction, context, state);
    }
  }

  private Symbol constant(ConstantInstruction constant) {
    if (constant.opcode() == Opcode.ACONST_NULL) {
      return new Symbol.Null();
    }
    if (!(constant.constantValue() instanceof Number number)) {
      return new Symbol.Unknown("strings and classes have no vector form");
    }
    ScalarType type = JavaTypes.scalar(constant.typeKind());
    return new Symbol.Scalar(
        type.isFloat()
            ? builder.literal(type, number.doubleValue())
            : builder.literal(type, number.longValue()));
  }

  private static void shuffle(Opcode opcode, State state) {
    switch (opcode) {
      case POP -> state.pop(TypeKind.INT);
      case POP2 -> state.pop(TypeKind.LONG);
      case DUP -> state.duplicate(1, 0);
      case DUP_X1 -> state.duplicate(1, 1);
      case DUP_X2 -> state.duplicate(1, 2);
      case DUP2 -> state.duplicate(2, 0);
      case DUP2_X1 -> state.duplicate(2, 1);
      case DUP2_X2 -> state.duplicate(2, 2);
      default -> Collections.swap(state.slots, state.slots.size() - 1, state.slots.size() - 2);
    }
  }
}
