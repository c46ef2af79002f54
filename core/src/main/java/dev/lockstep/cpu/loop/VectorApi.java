package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.BSM_GET_STATIC_FINAL;
import static java.lang.constant.ConstantDescs.BSM_INVOKE;
import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.scalar.ScalarType;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * Emits calls to the Vector API, whose operands are already on the stack. The module is named only
 * here and only as text, so the library compiles and runs without it.
 */
final class VectorApi {
  static final String MODULE = "jdk.incubator.vector";

  private static final ClassDesc VECTOR = named("Vector");
  private static final ClassDesc MASK = named("VectorMask");
  private static final ClassDesc SHUFFLE = named("VectorShuffle");
  private static final ClassDesc SPECIES = named("VectorSpecies");
  private static final ClassDesc OPERATORS = named("VectorOperators");

  /** The declared type of an operator's constant, and the type that methods take it as. */
  enum Kind {
    UNARY("Unary", "Unary"),
    BINARY("Binary", "Binary"),
    ASSOCIATIVE("Associative", "Binary"),
    TERNARY("Ternary", "Ternary"),
    COMPARISON("Comparison", "Comparison"),
    CONVERSION("Conversion", "Conversion");

    private final String declared;
    private final String taken;

    Kind(String declared, String taken) {
      this.declared = declared;
      this.taken = taken;
    }

    ClassDesc parameter() {
      return OPERATORS.nested(taken);
    }
  }

  private final CodeBuilder code;
  private final int lanes;

  VectorApi(CodeBuilder code, int lanes) {
    this.code = code;
    this.lanes = lanes;
  }

  private static ClassDesc named(String name) {
    return ClassDesc.of(MODULE, name);
  }

  /** The width of this machine's vector registers. The module must be present. */
  static int registerBits() {
    return Machine.REGISTER_BITS;
  }

  /** Initialised on first use, which a JVM that stays with small arrays never reaches. */
  private static final class Machine {
    static final int REGISTER_BITS = initialise();

    /**
     * The JIT assumes that the vector classes it has seen are all there are, and throws code away
     * when another appears. So they are all loaded first.
     */
    private static int initialise() {
      try {
        Class<?> shape = Class.forName(MODULE + ".VectorShape");
        VectorApi.class.getModule().addReads(shape.getModule());
        for (String type : List.of("Byte", "Short", "Int", "Long", "Float", "Double")) {
          for (String bits : List.of("64", "128", "256", "512", "Max")) {
            String vector = MODULE + "." + type + bits + "Vector";
            Class.forName(vector);
            Class.forName(vector + "$" + type + bits + "Mask");
          }
        }
        return (int)
            shape.getMethod("vectorBitSize").invoke(shape.getMethod("preferredShape").invoke(null));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot use " + MODULE, e);
      }
    }
  }

  private static ClassDesc vectorOf(ScalarType type) {
    String name = type.primitive().getName();
    return named(Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Vector");
  }

  private static char initial(ScalarType type) {
    return Character.toUpperCase(type.primitive().getName().charAt(0));
  }

  /** A static final field, which the JIT must see as a constant to emit vector instructions. */
  void species(ScalarType type) {
    code.getstatic(vectorOf(type), speciesName(type), SPECIES);
  }

  private String speciesName(ScalarType type) {
    return "SPECIES_" + lanesOf(type) * type.bits();
  }

  /** The lanes of a vector of this type, which are more where it could not be so short. */
  int lanesOf(ScalarType type) {
    return Math.max(lanes, Lanes.MIN_BITS / type.bits());
  }

  /** From a vector, each of whose lanes then takes the one that {@code source} names. */
  void permute(ScalarType type, IntUnaryOperator source) {
    List<ConstantDesc> order = new ArrayList<>();
    boolean moves = false;
    for (int lane = 0; lane < lanesOf(type); lane++) {
      order.add(source.applyAsInt(lane));
      moves |= source.applyAsInt(lane) != lane;
    }
    if (moves) {
      constant(type, SHUFFLE, "fromValues", CD_int.arrayType(), order);
      code.invokevirtual(vectorOf(type), "rearrange", MethodTypeDesc.of(vectorOf(type), SHUFFLE));
    }
  }

  /** From two vectors, of which the second gives the chosen lanes. */
  void blend(ScalarType type, IntPredicate chosen) {
    long mask = 0;
    for (int lane = 0; lane < lanesOf(type); lane++) {
      mask |= chosen.test(lane) ? 1L << lane : 0;
    }
    constant(type, MASK, "fromLong", CD_long, List.of(mask));
    blend(type);
  }

  /**
   * The result of a factory method as a dynamic constant, which is made once and the JIT can fold.
   */
  private void constant(
      ScalarType type,
      ClassDesc owner,
      String factory,
      ClassDesc parameter,
      List<ConstantDesc> values) {
    List<ConstantDesc> call = new ArrayList<>();
    call.add(
        MethodHandleDesc.ofMethod(
            DirectMethodHandleDesc.Kind.STATIC,
            owner,
            factory,
            MethodTypeDesc.of(owner, SPECIES, parameter)));
    call.add(
        DynamicConstantDesc.ofNamed(
            BSM_GET_STATIC_FINAL, speciesName(type), SPECIES, vectorOf(type)));
    call.addAll(values);
    code.ldc(
        DynamicConstantDesc.ofNamed(BSM_INVOKE, factory, owner, call.toArray(new ConstantDesc[0])));
  }

  void operator(Kind kind, String name) {
    code.getstatic(OPERATORS, name, OPERATORS.nested(kind.declared));
  }

  /**
   * Loads a vector that lives across turns of a loop, telling the JIT its class. Otherwise it would
   * guess from profiles that all kernels share, and box the vector or give up when it guessed
   * wrong.
   */
  void loadExactly(ScalarType type, int local) {
    species(type);
    code.invokeinterface(SPECIES, "vectorType", MethodTypeDesc.of(CD_Class)).aload(local);
    code.invokevirtual(CD_Class, "cast", MethodTypeDesc.of(CD_Object, CD_Object))
        .checkcast(vectorOf(type));
  }

  /** From species and scalar. */
  void broadcast(ScalarType type) {
    ClassDesc element = HiddenClasses.describe(type.primitive());
    code.invokestatic(
        vectorOf(type), "broadcast", MethodTypeDesc.of(vectorOf(type), SPECIES, element));
  }

  /** From a vector. */
  void addLaneNumbers(ScalarType type) {
    code.iconst_1()
        .invokevirtual(vectorOf(type), "addIndex", MethodTypeDesc.of(vectorOf(type), CD_int));
  }

  /** From species, array and index. */
  void load(ScalarType type) {
    ClassDesc result = type == ScalarType.BOOL ? MASK : vectorOf(type);
    code.invokestatic(
        result, "fromArray", MethodTypeDesc.of(result, SPECIES, Slots.arrayOf(type), CD_int));
  }

  /** From species, array and index. */
  void loadBoolsAsBytes() {
    ClassDesc bytes = vectorOf(ScalarType.I8);
    code.invokestatic(
        bytes,
        "fromBooleanArray",
        MethodTypeDesc.of(bytes, SPECIES, Slots.arrayOf(ScalarType.BOOL), CD_int));
  }

  /**
   * From vector, array and index. Bools come as bytes, since the JIT does not inline a mask's
   * store.
   */
  void store(ScalarType type) {
    boolean bools = type == ScalarType.BOOL;
    code.invokevirtual(
        vectorOf(bools ? ScalarType.I8 : type),
        bools ? "intoBooleanArray" : "intoArray",
        MethodTypeDesc.of(CD_void, Slots.arrayOf(type), CD_int));
  }

  /** From vector, operator and {@code others} more vectors. */
  void lanewise(ScalarType type, Kind kind, int others) {
    List<ClassDesc> parameters = new ArrayList<>(Collections.nCopies(others, VECTOR));
    parameters.addFirst(kind.parameter());
    code.invokevirtual(vectorOf(type), "lanewise", MethodTypeDesc.of(vectorOf(type), parameters));
  }

  /** From vector, operator and a scalar of the lanes' type. */
  void lanewiseScalar(ScalarType type) {
    ClassDesc element = HiddenClasses.describe(type.primitive());
    code.invokevirtual(
        vectorOf(type),
        "lanewise",
        MethodTypeDesc.of(vectorOf(type), Kind.BINARY.parameter(), element));
  }

  /** From vector, operator and vector. */
  void compare(ScalarType type) {
    code.invokevirtual(
        vectorOf(type), "compare", MethodTypeDesc.of(MASK, Kind.COMPARISON.parameter(), VECTOR));
  }

  /** From the vector for false, the vector for true, and a mask. */
  void blend(ScalarType type) {
    code.invokevirtual(vectorOf(type), "blend", MethodTypeDesc.of(vectorOf(type), VECTOR, MASK));
  }

  /** From vector and lane number. */
  void intLane() {
    code.invokevirtual(vectorOf(ScalarType.I32), "lane", MethodTypeDesc.of(CD_int, CD_int));
  }

  /** Converts between lane types as Java's casts do, reading unsigned lanes as unsigned. */
  void convert(ScalarType from, ScalarType to) {
    if (from.primitive() != to.primitive()) {
      String extension = from.isUnsigned() && to.bits() > from.bits() ? "ZERO_EXTEND_" : "";
      operator(Kind.CONVERSION, extension + initial(from) + "2" + initial(to));
      species(to);
      code.iconst_0();
      code.invokevirtual(
          VECTOR,
          "convertShape",
          MethodTypeDesc.of(VECTOR, Kind.CONVERSION.parameter(), SPECIES, CD_int));
      code.checkcast(vectorOf(to));
    }
  }

  void reinterpret(ScalarType from, ScalarType to) {
    String name = vectorOf(to).displayName().replace("Vector", "s");
    code.invokevirtual(vectorOf(from), "reinterpretAs" + name, MethodTypeDesc.of(vectorOf(to)));
  }

  void castMask(ScalarType from, ScalarType to) {
    if (from.primitive() != to.primitive()) {
      species(to);
      code.invokevirtual(MASK, "cast", MethodTypeDesc.of(MASK, SPECIES));
    }
  }

  /** From a mask and {@code others} more. */
  void maskLogic(String name, int others) {
    code.invokevirtual(MASK, name, MethodTypeDesc.of(MASK, Collections.nCopies(others, MASK)));
  }

  /** From vector and mask. */
  void compress(ScalarType type) {
    code.invokevirtual(vectorOf(type), "compress", MethodTypeDesc.of(vectorOf(type), MASK));
  }

  void trueCount() {
    code.invokevirtual(MASK, "trueCount", MethodTypeDesc.of(CD_int));
  }

  void anyTrue() {
    code.invokevirtual(MASK, "anyTrue", MethodTypeDesc.of(CD_boolean));
  }
}
