package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.scalar.Callee;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.List;

/** Bytecode that calls a user's function, and leaves its result on the stack. */
final class CallCode {
  private static final ClassDesc CALLEE = HiddenClasses.describe(Callee.class);
  private static final ClassDesc NUMBER = HiddenClasses.describe(Number.class);

  private CallCode() {}

  static void emit(CodeBuilder code, ScalarCode scalars, Op.Call call, Term term) {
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
        code.invokestatic(
                wrapper,
                "valueOf",
                MethodTypeDesc.of(wrapper, HiddenClasses.describe(box.returnType())))
            .aastore();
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
      unbox(code, term.type());
      scalars.wrap(term.type());
    }
  }

  /** Converts as Java's casts do, and anything but zero to true. */
  private static void unbox(CodeBuilder code, ScalarType type) {
    if (type == ScalarType.BOOL) {
      code.invokestatic(ScalarCode.ROUTINES, "isTrue", MethodTypeDesc.of(CD_boolean, CD_Object));
      return;
    }
    ClassDesc held = ScalarCode.stored(type).asLoadable().upperBound();
    code.invokestatic(ScalarCode.ROUTINES, "number", MethodTypeDesc.of(NUMBER, CD_Object));
    code.invokevirtual(NUMBER, held.displayName() + "Value", MethodTypeDesc.of(held));
  }
}
