package dev.lockstep.lift;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.FormulaBuilder;
import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodType;
import java.util.Objects;

/** How Java's primitive types correspond to ours. */
final class JavaTypes {
  private JavaTypes() {}

  static ScalarType scalar(Class<?> primitive) {
    return primitive == char.class ? ScalarType.U16 : ScalarType.storedAs(primitive);
  }

  static ScalarType scalar(TypeKind kind) {
    return scalar(Objects.requireNonNull(Class.forPrimitiveName(kind.upperBound().displayName())));
  }

  /** The primitive of a wrapper, and any other class itself. */
  static Class<?> unboxed(Class<?> type) {
    return MethodType.methodType(type).unwrap().returnType();
  }

  static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }

  /** The JVM holds every narrower value as an int. */
  static Expr held(Expr value) {
    return value.type().bits() < Integer.SIZE ? value.to(ScalarType.I32) : value;
  }

  /** What is left of a value after it is stored as {@code type}. */
  static Expr stored(Expr value, ScalarType type) {
    return held(value.to(type));
  }

  static Symbol zero(FormulaBuilder builder, Class<?> type) {
    return type.isPrimitive()
        ? new Symbol.Scalar(held(builder.literal(scalar(type), 0)))
        : new Symbol.Null();
  }
}
