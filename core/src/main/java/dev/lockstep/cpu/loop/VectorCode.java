package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_int;

import dev.lockstep.cpu.loop.VectorApi.Kind;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Queue;

/** Bytecode for terms, a vector at a time. A bool is a mask. */
final class VectorCode implements LoopEmitter.Turn {
  private final CodeBuilder code;
  private final VectorApi api;
  private final List<Term> terms;
  private final BitSet invariants;
  private final Lanes lanes;
  private final ScalarCode scalars;
  private final int[] locals;

  /** Not where an argument may be held in a register. */
  private final boolean loadsBoolsAsBytes;

  /** The results that are stored with spare lanes, which the next turn overwrites. */
  private final List<Integer> overrunning;

  /** The lane type of each term's vector; for a mask, that of the vectors it fits. */
  private final ScalarType[] carriers;

  /** The local variables with the thresholds of the guards that are still to come. */
  private final Queue<Integer> thresholds = new ArrayDeque<>();

  /** Emits the broadcasts of the invariants, which {@code scalars} has computed. */
  VectorCode(CodeBuilder code, Segment segment, Lanes lanes, ScalarCode scalars) {
    this.code = code;
    this.api = new VectorApi(code, lanes.count());
    this.terms = segment.terms();
    this.invariants = segment.invariants();
    this.lanes = lanes;
    this.loadsBoolsAsBytes = !segment.folds();
    this.scalars = scalars;
    this.overrunning =
        segment.resultTerms().stream()
            .filter(term -> isWidened(numbersOf(typeOf(term))) && segment.mayOverrun(typeOf(term)))
            .toList();
    this.locals = new int[terms.size()];
    this.carriers = new ScalarType[terms.size()];
    for (int term = 0; term < terms.size(); term++) {
      if (invariants.get(term) && lanes.vectors().get(term)) {
        keep(term, broadcast(term));
      } else if (lanes.vectors().get(term) && terms.get(term).op().isGuard()) {
        int local = code.allocateLocal(TypeKind.INT);
        code.aload(Slots.FRAME_LOCAL).getfield(Slots.FRAME, "exitThresholds", CD_int.arrayType());
        code.loadConstant(thresholds.size()).iaload().istore(local);
        thresholds.add(local);
      }
    }
  }

  @Override
  public int lanes() {
    return lanes.count();
  }

  @Override
  public int reach() {
    int reach = lanes.count();
    for (Term term : terms) {
      if (term.op() instanceof Op.Argument argument
          && (isWidened(term.type()) || isStrided(argument))) {
        reach = Math.max(reach, api.lanesOf(numbersOf(term.type())));
      }
    }
    for (int result : overrunning) {
      reach = Math.max(reach, api.lanesOf(numbersOf(typeOf(result))));
    }
    return reach;
  }

  @Override
  public void compute(int position, Label exit) {
    if (!lanes.vectors().get(position)) {
      return;
    }
    Term term = terms.get(position);
    keep(
        position,
        switch (term.op()) {
          case Op.Argument argument when scalars.slots().of(argument).counts() ->
              count(term.type(), scalars.slots().of(argument));
          case Op.Argument argument -> load(term.type(), argument);
          case Primitive primitive -> primitive(primitive, term);
          case Op.Shortcut _, Op.Escape _, Op.Check _, Op.Call _ ->
              leaveIfAny(term.operands(), exit);
          case Op.Literal _, Op.Function _, Op.Lookup _, Op.Repeat _, Op.Part _ ->
              throw new IllegalStateException(term + " in a loop");
        });
  }

  @Override
  public void store(int term, Address address) {
    ScalarType type = typeOf(term);
    ScalarType carrier = type == ScalarType.BOOL ? cast(term, ScalarType.I8) : push(term);
    if (overrunning.contains(term)) {
      api.convert(carrier, numbersOf(type));
      scalars.slots().address(address);
      api.store(type);
    } else {
      store(type, address);
    }
  }

  /** AVX2 compresses only lanes of 32 bits or more, so narrower values pass through those. */
  @Override
  public void storePacked(int term, Address address, int mask) {
    ScalarType type = typeOf(term);
    ScalarType wide = type.bits() < Integer.SIZE ? cast(term, ScalarType.I32) : push(term);
    pushMask(mask, wide);
    api.compress(wide);
    api.convert(wide, lanes.carrier(numbersOf(type)));
    store(type, address);
  }

  @Override
  public void pushCount(int mask) {
    push(mask);
    api.trueCount();
  }

  private void store(ScalarType type, Address address) {
    if (!isWidened(numbersOf(type))) {
      scalars.slots().address(address);
      api.store(type);
      return;
    }
    // No vector is short enough, and a longer one would overwrite the elements that follow.
    int vector = code.allocateLocal(TypeKind.REFERENCE);
    code.astore(vector);
    for (int lane = 0; lane < lanes.count(); lane++) {
      scalars.slots().address(address);
      code.loadConstant(lane).iadd().aload(vector).loadConstant(lane);
      api.intLane();
      code.arrayStore(ScalarCode.stored(type));
    }
  }

  @Override
  public TypeKind kind(int term) {
    return TypeKind.REFERENCE;
  }

  /** A mask is kept as numbers, since the JIT boxes one that lives across turns. */
  @Override
  public void pushForKeeping(int term) {
    if (typeOf(term) == ScalarType.BOOL) {
      cast(term, lanes.widest());
    } else {
      push(term);
    }
  }

  @Override
  public void rebind(int term, int local) {
    api.loadExactly(lanes.carrier(typeOf(term)), local);
    if (typeOf(term) == ScalarType.BOOL) {
      isNotZero(lanes.widest());
    }
    keep(term, lanes.carrier(typeOf(term)));
  }

  // Each method below leaves one vector or mask on the stack, and returns its carrier.

  private ScalarType push(int term) {
    code.aload(locals[term]);
    return carriers[term];
  }

  private ScalarType pushMask(int term, ScalarType carrier) {
    api.castMask(push(term), carrier);
    return carrier;
  }

  private ScalarType broadcast(int term) {
    ScalarType carrier = lanes.carrier(typeOf(term));
    api.species(carrier);
    scalars.push(term);
    fromInt(typeOf(term), carrier);
    api.broadcast(carrier);
    if (typeOf(term) == ScalarType.BOOL) {
      isNotZero(carrier);
    }
    return carrier;
  }

  private void isNotZero(ScalarType carrier) {
    api.operator(Kind.COMPARISON, "NE");
    constant(carrier, 0);
    api.compare(carrier);
  }

  private void constant(ScalarType carrier, int value) {
    api.species(carrier);
    code.loadConstant(value);
    fromInt(ScalarType.I32, carrier);
    api.broadcast(carrier);
  }

  /** Turns a scalar that is held as an int into the primitive that the carrier's methods take. */
  private void fromInt(ScalarType type, ScalarType carrier) {
    TypeKind wanted = ScalarCode.stored(carrier);
    if (ScalarCode.stored(type).asLoadable() == TypeKind.INT && wanted != TypeKind.INT) {
      code.conversion(TypeKind.INT, wanted);
    }
  }

  private ScalarType count(ScalarType type, Address address) {
    api.species(type);
    scalars.slots().offset(address);
    fromInt(ScalarType.I32, type);
    api.broadcast(type);
    api.addLaneNumbers(type);
    return type;
  }

  private ScalarType load(ScalarType type, Op.Argument argument) {
    ScalarType carrier = lanes.carrier(type);
    if (type == ScalarType.BOOL && !isStrided(argument)) {
      api.species(carrier);
      scalars.slots().address(argument);
      api.load(type);
      return carrier;
    }
    api.convert(loadNumbers(type, argument), carrier);
    if (type == ScalarType.BOOL) {
      isNotZero(carrier);
    }
    return carrier;
  }

  /** Bools come as bytes. */
  private ScalarType loadNumbers(ScalarType type, Op.Argument argument) {
    ScalarType stored = numbersOf(type);
    Picking.strided(api.lanesOf(stored), scalars.slots().of(argument).step())
        .emit(
            api,
            stored,
            distance -> {
              api.species(stored);
              scalars.slots().address(argument);
              if (distance != 0) {
                code.loadConstant(distance).iadd();
              }
              if (type == ScalarType.BOOL) {
                api.loadBoolsAsBytes();
              } else {
                api.load(type);
              }
            });
    return stored;
  }

  private boolean isStrided(Op.Argument argument) {
    return scalars.slots().of(argument).step() != 1;
  }

  private static ScalarType numbersOf(ScalarType type) {
    return type == ScalarType.BOOL ? ScalarType.I8 : type;
  }

  private ScalarType leaveIfAny(List<Integer> operands, Label exit) {
    push(operands.get(0));
    api.anyTrue();
    code.iload(thresholds.remove()).if_icmpgt(exit);
    return push(operands.get(1));
  }

  private ScalarType primitive(Primitive op, Term term) {
    List<Integer> operands = term.operands();
    int first = operands.getFirst();
    if (op == Primitive.SELECT) {
      push(operands.get(2));
      ScalarType carrier = push(operands.get(1));
      api.castMask(push(first), carrier);
      api.blend(carrier);
      return carrier;
    }
    if (op == Primitive.CAST) {
      if (typeOf(first) == ScalarType.BOOL
          && terms.get(first).op() instanceof Op.Argument stored
          && loadsBoolsAsBytes
          && lanes.carrier(term.type()).bits() == Byte.SIZE) {
        loadNumbers(ScalarType.BOOL, stored);
        return term.type();
      }
      return cast(first, term.type());
    }
    ScalarType carrier = push(first);
    if (typeOf(first) == ScalarType.BOOL) {
      if (operands.size() > 1) {
        pushMask(operands.get(1), carrier);
      }
      api.maskLogic(op.name().toLowerCase(Locale.ROOT), operands.size() - 1);
    } else if (op == Primitive.BITCAST) {
      api.reinterpret(carrier, term.type());
      return term.type();
    } else {
      arithmetic(op, term, carrier);
    }
    return carrier;
  }

  private void arithmetic(Primitive op, Term term, ScalarType carrier) {
    Kind kind = kindOf(op);
    api.operator(kind, nameOf(op, carrier));
    int vectors = Lanes.vectorOperands(term, invariants);
    for (int operand : term.operands().subList(1, vectors)) {
      push(operand);
    }
    if (op.isComparison()) {
      api.compare(carrier);
      return;
    }
    if (vectors < term.operands().size()) {
      scalars.pushInt(term.operands().getLast());
      fromInt(ScalarType.I32, carrier);
      api.lanewiseScalar(carrier);
    } else {
      api.lanewise(carrier, kind, vectors - 1);
    }
    wrap(term.type());
  }

  private static Kind kindOf(Primitive op) {
    return switch (op) {
      case NEG, ABS, SQRT, NOT -> Kind.UNARY;
      case ADD, MUL, MIN, MAX, AND, OR, XOR -> Kind.ASSOCIATIVE;
      case FMA -> Kind.TERNARY;
      case EQ, NE, LT, LE -> Kind.COMPARISON;
      default -> Kind.BINARY;
    };
  }

  private static String nameOf(Primitive op, ScalarType carrier) {
    return switch (op) {
      case MIN, MAX, LT, LE -> (carrier.isUnsigned() ? "U" : "") + op.name();
      case SHL -> "LSHL";
      case SHR -> carrier.isUnsigned() ? "LSHR" : "ASHR";
      case USHR -> "LSHR";
      default -> op.name();
    };
  }

  private ScalarType cast(int source, ScalarType type) {
    ScalarType carrier = lanes.carrier(type);
    if (typeOf(source) == ScalarType.BOOL) {
      constant(carrier, 0);
      constant(carrier, 1);
      pushMask(source, carrier);
      api.blend(carrier);
      return carrier;
    }
    ScalarType from = push(source);
    if (from.isFloat() != carrier.isFloat()) {
      api.convert(from, ScalarType.I32);
      from = ScalarType.I32;
    }
    api.convert(from, carrier);
    if (!type.range().contains(typeOf(source).range())) {
      wrap(type);
    }
    return carrier;
  }

  /** Brings int lanes that carry a narrower type back into its range. */
  private void wrap(ScalarType type) {
    if (isWidened(type) && type.isUnsigned()) {
      withScalar(Kind.ASSOCIATIVE, "AND", (int) type.range().max());
    } else if (isWidened(type)) {
      withScalar(Kind.BINARY, "LSHL", Integer.SIZE - type.bits());
      withScalar(Kind.BINARY, "ASHR", Integer.SIZE - type.bits());
    }
  }

  private void withScalar(Kind kind, String operator, int scalar) {
    api.operator(kind, operator);
    code.loadConstant(scalar);
    api.lanewiseScalar(ScalarType.I32);
  }

  private void keep(int term, ScalarType carrier) {
    carriers[term] = carrier;
    locals[term] = code.allocateLocal(TypeKind.REFERENCE);
    code.astore(locals[term]);
  }

  private boolean isWidened(ScalarType type) {
    return type != ScalarType.BOOL && lanes.carrier(type) != type;
  }

  private ScalarType typeOf(int term) {
    return terms.get(term).type();
  }
}
