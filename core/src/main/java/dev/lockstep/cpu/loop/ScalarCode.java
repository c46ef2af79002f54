package dev.lockstep.cpu.loop;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import dev.lockstep.math.Lowering;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Bytecode for terms, one element at a time. A narrow integer is held as the int of its value. */
final class ScalarCode implements LoopEmitter.Turn {
  private static final ClassDesc MATH = HiddenClasses.describe(Math.class);

  private final CodeBuilder code;
  private final List<Term> terms;
  private final Slots slots;
  private final int[] locals;
  private final GuardCode guards;

  /** The local variables with the state of each inner loop. */
  private final Map<Integer, int[]> states = new HashMap<>();

  ScalarCode(CodeBuilder code, Formula formula, Slots slots) {
    this.code = code;
    this.terms = formula.terms();
    this.slots = slots;
    this.guards = new GuardCode(code, this);
    this.locals = new int[terms.size()];
  }

  Slots slots() {
    return slots;
  }

  static TypeKind stored(ScalarType type) {
    return TypeKind.from(type.primitive());
  }

  static TypeKind held(ScalarType type) {
    return stored(type).asLoadable();
  }

  @Override
  public int lanes() {
    return 1;
  }

  @Override
  public int reach() {
    return 1;
  }

  @Override
  public void compute(int term, Label exit) {
    compute(term);
  }

  void compute(int position) {
    Term term = terms.get(position);
    switch (term.op()) {
      case Op.Literal _ -> {
        return;
      }
      case Op.Argument argument when term.type() == ScalarType.REFERENCE ->
          slots.reference(argument);
      case Op.Argument argument when slots.of(argument).counts() -> {
        slots.offset(slots.of(argument));
        convert(ScalarType.I32, term.type());
      }
      case Op.Argument argument -> {
        slots.address(argument);
        load(term.type());
      }
      case Op.Lookup _ -> lookup(term);
      case Op.Call call -> guards.call(call, term);
      case Primitive primitive -> primitive(primitive, term);
      case Op.Shortcut _ -> push(term.operands().getLast());
      case Op.Escape escape -> guards.escape(escape, term);
      case Op.Check check -> guards.check(check, term.operands());
      case Op.Repeat repeat -> {
        states.put(position, repeat(Lowering.apply(repeat.body()), term.operands()));
        return;
      }
      case Op.Part part ->
          code.loadLocal(
              held(term.type()),
              Objects.requireNonNull(states.get(term.operands().getFirst()))[part.index()]);
      case Op.Function function -> throw new IllegalStateException(function + " was not lowered");
    }
    locals[position] = code.allocateLocal(held(term.type()));
    code.storeLocal(held(term.type()), locals[position]);
  }

  @Override
  public void store(int term, Address address) {
    slots.address(address);
    push(term);
    code.arrayStore(stored(typeOf(term)));
  }

  @Override
  public void storePacked(int term, Address address, int mask) {
    // Storing whether it is kept or not spares a branch.
    store(term, address);
  }

  @Override
  public void pushCount(int mask) {
    push(mask);
  }

  @Override
  public TypeKind kind(int term) {
    return held(typeOf(term));
  }

  @Override
  public void pushForKeeping(int term) {
    push(term);
  }

  @Override
  public void rebind(int term, int local) {
    locals[term] = local;
  }

  void push(int position) {
    Term term = terms.get(position);
    if (term.op() instanceof Op.Literal literal) {
      switch (term.type()) {
        case F64 -> code.loadConstant(literal.asDouble());
        case F32 -> code.loadConstant((float) literal.asDouble());
        case I64 -> code.loadConstant(literal.bits());
        default -> code.loadConstant((int) literal.bits());
      }
    } else {
      code.loadLocal(held(term.type()), locals[position]);
    }
  }

  /** Pushes a term as an int, whatever integer type it has. */
  void pushInt(int position) {
    push(position);
    convert(typeOf(position), ScalarType.I32);
  }

  ScalarType typeOf(int position) {
    return terms.get(position).type();
  }

  /** An inner loop for one element, which only sequential segments need. */
  private int[] repeat(Formula body, List<Integer> operands) {
    int[] state = new int[operands.size()];
    for (int i = 0; i < state.length; i++) {
      push(operands.get(i));
      state[i] = code.allocateLocal(kind(operands.get(i)));
      code.storeLocal(kind(operands.get(i)), state[i]);
    }
    ScalarCode turn = new ScalarCode(code, body, slots);
    Label top = code.newBoundLabel();
    for (int term = 0; term < body.terms().size(); term++) {
      if (body.terms().get(term).op() instanceof Op.Argument argument) {
        turn.rebind(term, state[argument.index()]);
      } else {
        turn.compute(term);
      }
    }
    Label done = code.newLabel();
    turn.push(body.results().getFirst());
    code.ifeq(done);
    body.results().stream().skip(1).forEach(turn::push);
    for (int part = body.results().size() - 2; part >= 0; part--) {
      code.storeLocal(kind(operands.get(part)), state[part]);
    }
    code.aload(Slots.FRAME_LOCAL)
        .iconst_0()
        .invokevirtual(Slots.FRAME, "poll", MethodTypeDesc.of(CD_void, CD_boolean));
    code.goto_(top).labelBinding(done);
    return state;
  }

  private void load(ScalarType type) {
    code.arrayLoad(stored(type));
    if (type.isUnsigned()) {
      wrap(type);
    }
  }

  /** The JIT merges these comparisons with its own check of the index. */
  private void lookup(Term term) {
    int index = term.operands().getLast();
    Label outside = code.newLabel();
    Label done = code.newLabel();
    int table = code.allocateLocal(TypeKind.REFERENCE);
    push(term.operands().getFirst());
    code.checkcast(Slots.arrayOf(term.type())).astore(table);
    push(index);
    code.iflt(outside);
    push(index);
    code.aload(table).arraylength().if_icmpge(outside).aload(table);
    push(index);
    load(term.type());
    code.goto_(done).labelBinding(outside).iconst_0();
    convert(ScalarType.BOOL, term.type());
    code.labelBinding(done);
  }

  private void primitive(Primitive op, Term term) {
    List<Integer> operands = term.operands();
    ScalarType type = typeOf(operands.getFirst());
    push(operands.getFirst());
    if (op.isShift()) {
      pushInt(operands.get(1));
    } else if (op != Primitive.SELECT) {
      for (int operand : operands.subList(1, operands.size())) {
        push(operand);
      }
    }
    switch (op) {
      case ADD, SUB, MUL, NEG, SHL -> {
        instruction(type, op.name());
        wrap(type);
      }
      case DIV, AND, OR, XOR, SHR, USHR -> instruction(type, op.name());
      case NOT -> {
        code.loadConstant(type == ScalarType.BOOL ? 1 : -1);
        convert(ScalarType.I32, type);
        instruction(type, "XOR");
      }
      case ABS, MIN, MAX, FMA -> {
        math(op, type, operands.size());
        wrap(type);
      }
      case SQRT -> {
        convert(type, ScalarType.F64);
        math(op, ScalarType.F64, 1);
        convert(ScalarType.F64, type);
      }
      case EQ, NE, LT, LE -> compare(op, type);
      case SELECT -> choose(Opcode.IFNE, () -> push(operands.get(1)), () -> push(operands.get(2)));
      case CAST -> convert(type, term.type());
      case BITCAST -> reinterpret(type);
    }
  }

  /** The JVM names its instructions by the type's initial and our own names for the operations. */
  private void instruction(ScalarType type, String name) {
    code.with(OperatorInstruction.of(Opcode.valueOf(held(type).name().charAt(0) + name)));
  }

  private void math(Primitive op, ScalarType type, int arity) {
    ClassDesc operand = held(type).upperBound();
    code.invokestatic(
        MATH,
        op.name().toLowerCase(Locale.ROOT),
        MethodTypeDesc.of(operand, Collections.nCopies(arity, operand)));
  }

  private void compare(Primitive op, ScalarType type) {
    boolean ints = held(type) == TypeKind.INT;
    if (!ints) {
      // CMPG gives 1 for NaN, which is false for every comparison here but NE.
      instruction(type, type.isFloat() ? "CMPG" : "CMP");
    }
    choose(Opcode.valueOf((ints ? "IF_ICMP" : "IF") + op.name()), code::iconst_1, code::iconst_0);
  }

  void choose(Opcode jump, Runnable ifTaken, Runnable otherwise) {
    Label taken = code.newLabel();
    Label done = code.newLabel();
    code.branch(jump, taken);
    otherwise.run();
    code.goto_(done).labelBinding(taken);
    ifTaken.run();
    code.labelBinding(done);
  }

  void convert(ScalarType from, ScalarType to) {
    if (held(from) != held(to)) {
      code.conversion(held(from), held(to));
    }
    if (!to.range().contains(from.range())) {
      wrap(to);
    }
  }

  void wrap(ScalarType type) {
    switch (type) {
      case I8 -> code.i2b();
      case U8 -> code.loadConstant(0xFF).iand();
      case I16 -> code.i2s();
      case U16 -> code.i2c();
      default -> {}
    }
  }

  private void reinterpret(ScalarType from) {
    switch (from) {
      case F32 ->
          code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float));
      case I32 ->
          code.invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
      case F64 ->
          code.invokestatic(
              CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
      default ->
          code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
    }
  }
}
