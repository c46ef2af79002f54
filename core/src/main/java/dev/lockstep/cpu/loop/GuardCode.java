package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.Callee;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Problem;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/** Scalar bytecode for the guards that call out. Each leaves its term's value on the stack. */
final class GuardCode {
  private static final ClassDesc ROUTINES = HiddenClasses.describe(Routines.class);
  private static final ClassDesc CALLEE = HiddenClasses.describe(Callee.class);
  private static final ClassDesc NUMBER = HiddenClasses.describe(Number.class);

  private final CodeBuilder code;
  private final ScalarCode scalars;

  GuardCode(CodeBuilder code, ScalarCode scalars) {
    this.code = code;
    this.scalars = scalars;
  }

  void escape(Op.Escape escape, Term term) {
    scalars.push(term.operands().getFirst());
    scalars.choose(
        Opcode.IFNE,
        () -> routine(escape.routine(), term),
        () -> scalars.push(term.operands().get(1)));
  }

  /** Routines take and return doubles and longs only. */
  private void routine(String name, Term term) {
    List<ClassDesc> parameters = new ArrayList<>();
    for (int argument : term.operands().subList(2, term.operands().size())) {
      scalars.push(argument);
      scalars.convert(scalars.typeOf(argument), widest(scalars.typeOf(argument)));
      parameters.add(ScalarCode.held(widest(scalars.typeOf(argument))).upperBound());
    }
    code.invokestatic(
        ROUTINES,
        name,
        MethodTypeDesc.of(ScalarCode.held(widest(term.type())).upperBound(), parameters));
    scalars.convert(widest(term.type()), term.type());
  }

  private static ScalarType widest(ScalarType type) {
    return type.isFloat() ? ScalarType.F64 : ScalarType.I64;
  }

  void check(Op.Check check, List<Integer> operands) {
    Label fine = code.newLabel();
    scalars.push(operands.get(0));
    ClassDesc problem = HiddenClasses.describe(Problem.class);
    code.ifeq(fine)
        .aload(Slots.FRAME_LOCAL)
        .getstatic(problem, check.problem().name(), problem)
        .ldc(check.message());
    for (int fact = 2; fact < 5; fact++) {
      if (fact < operands.size()) {
        scalars.push(operands.get(fact));
        scalars.convert(scalars.typeOf(operands.get(fact)), ScalarType.I64);
      } else {
        code.lconst_0();
      }
    }
    code.invokevirtual(
        Slots.FRAME,
        "fail",
        MethodTypeDesc.of(CD_void, problem, CD_String, CD_long, CD_long, CD_long));
    code.labelBinding(fine);
    scalars.push(operands.get(1));
  }

  void call(Op.Call call, Term term) {
    Label usual = code.newLabel();
    Label done = code.newLabel();
    scalars.push(term.operands().get(0));
    code.ifeq(usual);
    scalars.push(term.operands().get(2));
    code.ifnull(usual)
        .aload(Slots.FRAME_LOCAL)
        .invokevirtual(Slots.FRAME, "hasFailed", MethodTypeDesc.of(CD_boolean))
        .ifne(usual);
    invoke(call, term);
    code.goto_(done).labelBinding(usual);
    scalars.push(term.operands().get(1));
    code.labelBinding(done);
  }

  private void invoke(Op.Call call, Term term) {
    List<Integer> arguments = term.operands().subList(3, term.operands().size());
    DirectMethodHandleDesc method = call.opaque() == null ? null : call.opaque().method();
    scalars.push(term.operands().get(2));
    if (method == null) {
      code.checkcast(CALLEE)
          .loadConstant(call.result())
          .loadConstant(arguments.size())
          .anewarray(CD_Object);
      for (int i = 0; i < arguments.size(); i++) {
        code.dup().loadConstant(i);
        scalars.push(arguments.get(i));
        MethodType box = MethodType.methodType(scalars.typeOf(arguments.get(i)).primitive());
        ClassDesc wrapper = HiddenClasses.describe(box.wrap().returnType());
        if (box.returnType().isPrimitive()) {
          code.invokestatic(
              wrapper,
              "valueOf",
              MethodTypeDesc.of(wrapper, HiddenClasses.describe(box.returnType())));
        }
        code.aastore();
      }
      code.invokeinterface(
          CALLEE, "call", MethodTypeDesc.of(CD_Object, CD_int, CD_Object.arrayType()));
    } else {
      code.checkcast(method.owner());
      arguments.forEach(scalars::push);
      code.invokeinterface(
          method.owner(),
          method.methodName(),
          MethodTypeDesc.ofDescriptor(method.lookupDescriptor()));
    }
    if (method == null || !method.invocationType().returnType().isPrimitive()) {
      unbox(term.type());
      scalars.wrap(term.type());
    }
  }

  /** Converts as Java's casts do, and anything but zero to true. */
  private void unbox(ScalarType type) {
    if (type == ScalarType.BOOL) {
      code.invokestatic(ROUTINES, "isTrue", MethodTypeDesc.of(CD_boolean, CD_Object));
      return;
    }
    ClassDesc held = ScalarCode.stored(type).asLoadable().upperBound();
    code.invokestatic(ROUTINES, "number", MethodTypeDesc.of(NUMBER, CD_Object));
    code.invokevirtual(NUMBER, held.displayName() + "Value", MethodTypeDesc.of(held));
  }
}
