package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One of NumPy's element types that we can hold.
 *
 * @param kind NumPy's letter for it
 * @param raw what its bytes are read as
 */
record NpyType(char kind, DType raw) {
  private static final Map<String, DType> RAW =
      Map.ofEntries(
          Map.entry("b1", DType.U8),
          Map.entry("i1", DType.I8),
          Map.entry("u1", DType.U8),
          Map.entry("i2", DType.I16),
          Map.entry("u2", DType.U16),
          Map.entry("i4", DType.I32),
          Map.entry("u4", DType.I32),
          Map.entry("i8", DType.I64),
          Map.entry("u8", DType.I64),
          Map.entry("f2", DType.U16),
          Map.entry("f4", DType.F32),
          Map.entry("f8", DType.F64),
          Map.entry("c8", DType.F32),
          Map.entry("c16", DType.F64));

  static @Nullable NpyType of(String descr) {
    String code = withoutOrder(descr);
    DType raw = RAW.get(code);
    return raw == null ? null : new NpyType(code.charAt(0), raw);
  }

  static String descr(DType type) {
    return (type.bytes() == 1 ? "|" : "<") + type.toString().charAt(0) + type.bytes();
  }

  /** What a file of any other type holds. */
  static String unsupported(String descr) {
    String code = withoutOrder(descr);
    String quoted = " (NumPy type " + ArrayFileException.quoted(descr) + ")";
    return switch (code.isEmpty() ? ' ' : code.charAt(0)) {
      case 'O' ->
          "pickled Python objects, which are never loaded because that would run their code";
      case '[' -> "records with named fields; save each field as an array";
      case 'U', 'S' -> "text" + quoted;
      case 'M', 'm' -> "dates or durations" + quoted + "; save them with astype('int64')";
      case 'f', 'c' -> "floats of more than 64 bits" + quoted;
      default -> "elements that are not numbers" + quoted;
    };
  }

  private static String withoutOrder(String descr) {
    return descr.replaceFirst("^[<>|=]", "");
  }

  /** The raw numbers in an element. */
  int numbers() {
    return kind == 'c' ? 2 : 1;
  }

  /** The elements from the raw vector, widening those that we have no type for. */
  Part decode(NdArray numbers, UnaryOperator<NdArray> arranged) {
    if (kind == 'c') {
      return new Part.Complexes(new Complex(numbers.get("::2"), numbers.get("1::2")).map(arranged));
    }
    if (kind == 'u' && raw == DType.I64 && numbers.lt(0).any().getBoolean()) {
      return new Part.Refused(
          "holds the u64 value %s, which is too large for i64"
              .formatted(Long.toUnsignedString(numbers.min().getLong())));
    }
    NdArray array = arranged.apply(numbers);
    if (kind == 'b') {
      array = array.astype(DType.BOOL);
    } else if (kind == 'u' && raw == DType.I32) {
      array = unsigned(array);
    } else if (kind == 'f' && raw == DType.U16) {
      array = halves().take(array);
    }
    return new Part.Real(array);
  }

  /** The values of I32 bits as U32. */
  static NdArray unsigned(NdArray bits) {
    return bits.astype(DType.I64).and(0xFFFF_FFFFL);
  }

  private static NdArray halves() {
    float[] values = new float[1 << Short.SIZE];
    for (int bits = 0; bits < values.length; bits++) {
      values[bits] = Float.float16ToFloat((short) bits);
    }
    return Lockstep.wrap(values);
  }
}
