package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.Monoid;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Walks a program from its inputs, growing each step's {@link Fused} form from its operands'. A
 * kernel is cut where a step needs its own pass, where storing is cheaper than recomputing, and
 * where a loop would grow too large.
 */
final class Fuser {
  static final int MAX_WEIGHT = 256;

  /** Past this size, recomputing is preferred whatever it costs. */
  private static final long MAX_OPTIONAL_STORE = 1L << 28;

  private static final long MAX_UNSHARED = 1 << 21;

  private static final int CHEAP = 2;
  private static final int MIN_TRANSPOSED = 8;
  private static final int MIN_STORED_ROWS = 1 << 12;

  record Result(List<Buffer> buffers, int inputs, List<Buffer> outputs, List<Kernel> kernels) {}

  private final Program program;
  private final Set<Integer> outputs;
  final Chooser chooser;
  private final List<Buffer> buffers = new ArrayList<>();
  private final List<Kernel> kernels = new ArrayList<>();
  private final Map<Integer, Fused> fused = new HashMap<>();
  private final Set<Buffer> unclaimed = new HashSet<>();

  private final SharedResults shared;

  private Fuser(Program program, Chooser chooser) {
    this.program = program;
    this.outputs = Set.copyOf(program.outputs());
    this.chooser = chooser;
    this.shared = new SharedResults(program);
  }

  static Result fuse(Program program, Chooser chooser) {
    return new Fuser(program, chooser).run();
  }

  private Result run() {
    for (Step step : program.steps()) {
      if (step.node() instanceof Node.Input) {
        buffers.add(new Buffer(buffers.size(), step.type(), step.shape()));
      }
    }
    int inputs = buffers.size();
    double[] demand = Demand.of(program);
    int[] views = new int[demand.length];
    program.steps().stream()
        .filter(step -> step.node() instanceof Node.View)
        .forEach(step -> views[step.operands().getFirst()]++);
    for (int at = 0; at < demand.length; at++) {
      if (demand[at] > 0) {
        Step step = program.step(at);
        fused.put(at, lower(step, outputs.contains(at)));
        boolean computes =
            step.node() instanceof Node.Map
                || step.node() instanceof Node.Reduce
                || step.node() instanceof Node.Result;
        if ((computes && isWorthStoring(at, demand[at]))
            || isTooLargeToRepeat(at, demand[at], views[at])) {
          store(at);
        }
      }
    }
    Map<Integer, Buffer> stored = new HashMap<>();
    List<Buffer> results = new ArrayList<>();
    for (int at : program.outputs()) {
      results.add(stored.computeIfAbsent(at, this::output));
    }
    return new Result(buffers, inputs, results, kernels);
  }

  Fused get(int at) {
    return Objects.requireNonNull(fused.get(at));
  }

  private Fused lower(Step step, boolean isOutput) {
    Shape shape = step.shape();
    return switch (step.node()) {
      case Node.Input input -> Fused.of(Operand.whole(buffers.get(input.slot()), input.range()));
      case Node.Index _ -> Fused.positions(shape).cast(step.type());
      case Node.Map map -> Fused.combine(shape, operands(step, shape), map.formula()::on);
      case Node.Table _ -> table(step.operands().getFirst());
      case Node.View view -> get(step.operands().getFirst()).view(view.affine(), shape);
      case Node.Reshape _ -> reshape(step.operands().getFirst(), shape);
      case Node.Assemble assemble -> assemble(step, assemble.places(), isOutput);
      case Node.Reduce reduce -> reduce(step, reduce);
      case Node.Product _ ->
          ProductLowering.lower(
              this, get(step.operands().get(0)), get(step.operands().get(1)), shape);
      case Node.Pack _ -> {
        Shape source = program.step(step.operands().getFirst()).shape();
        Fused body = Fused.together(source, operands(step, source));
        yield loaded(step, results -> new Kernel.Pack(body, results));
      }
      case Node.Scatter scatter ->
          ScatterLowering.lower(this, step, scatter, program.step(step.operands().get(1)).shape());
      case Node.Call call -> {
        List<Buffer> operands = step.operands().stream().map(this::whole).toList();
        yield loaded(step, results -> new Kernel.Call(call.routine(), operands, results));
      }
      case Node.Chosen chosen ->
          chooser.choose(
              chosen.question(),
              shape,
              chosen.ways().stream()
                  .map(way ->
                      new Option<>(
                          way.name(),
                          new Cost(way.operations(), 0),
                          get(step.operands().getFirst())))
                  .toList());
      case Node.Result result -> shared.of(this, step, result);
    };
  }

  /**
   * A step's operands over {@code shape}, with the heaviest stored if together they are too big.
   */
  List<Fused> operands(Step step, Shape shape) {
    int weight = 0;
    int heaviest = step.operands().getFirst();
    for (int operand : Set.copyOf(step.operands())) {
      weight += get(operand).weight();
    }
    for (int operand : step.operands()) {
      heaviest = get(operand).weight() > get(heaviest).weight() ? operand : heaviest;
    }
    List<Fused> parts = new ArrayList<>();
    for (int operand : step.operands()) {
      parts.add(get(operand).broadcastTo(shape));
    }
    // The sum counts shared terms twice, so it only tells when to look closer.
    if (weight > MAX_WEIGHT
        && get(heaviest).weight() > MAX_WEIGHT / 8
        && Fused.together(shape, parts).weight() > MAX_WEIGHT) {
      store(heaviest);
      return operands(step, shape);
    }
    return parts;
  }

  /** Adds a kernel with the step's one result. */
  private Fused loaded(Step step, Function<List<Buffer>, Kernel> kernel) {
    Buffer buffer = newBuffer(step.type(), step.shape());
    kernels.add(kernel.apply(List.of(buffer)));
    return Fused.of(Operand.whole(buffer, step.type().range()));
  }

  private Fused table(int source) {
    return Fused.of(
        new Operand(whole(source), Layout.dense(Shape.SCALAR), ScalarType.REFERENCE, Range.ALL));
  }

  /** A buffer with just this step's elements, which is filled now if there is none. */
  Buffer whole(int at) {
    if (program.step(at).node() instanceof Node.Input input) {
      return buffers.get(input.slot());
    }
    Buffer buffer = wholeBuffer(at);
    if (buffer == null) {
      buffer = fill(get(at));
      fused.put(at, Fused.of(Operand.whole(buffer, get(at).formula().resultRange(0))));
    }
    return buffer;
  }

  /** The buffer that holds just this step's elements, or null. */
  private @Nullable Buffer wholeBuffer(int at) {
    Fused value = get(at);
    Operand source = value.isCopy() ? value.operands().getFirst() : null;
    Buffer buffer = source == null || !source.layout().isDense() ? null : source.buffer();
    return buffer != null && buffer.shape().size() == value.shape().size() ? buffer : null;
  }

  private Fused reshape(int source, Shape shape) {
    Fused free = get(source).reshaped(shape);
    return free != null ? free : Objects.requireNonNull(store(source).reshaped(shape));
  }

  private Fused assemble(Step step, List<Affine> places, boolean isOutput) {
    List<Kernel.Piece> pieces = new ArrayList<>();
    Range range = null;
    for (int i = 0; i < places.size(); i++) {
      if (program.step(step.operands().get(i)).shape().size() > 0) {
        Fused body = get(step.operands().get(i));
        pieces.add(
            new Kernel.Piece(body, Layout.dense(step.shape()).view(places.get(i), body.shape())));
        Range own = body.formula().resultRange(0);
        range = range == null ? own : range.union(own);
      }
    }
    if (pieces.size() == 1) {
      return pieces.getFirst().body();
    }
    // Integers that are computed anyway are stored as narrow as their range allows.
    ScalarType narrow = ScalarType.holding(Objects.requireNonNull(range));
    boolean narrows =
        !isOutput
            && step.type().isInteger()
            && narrow.bits() < step.type().bits()
            && !Kernel.Piece.largest(pieces).isCopy();
    Buffer buffer = newBuffer(narrows ? narrow : step.type(), step.shape());
    pieces.replaceAll(piece -> new Kernel.Piece(piece.body().cast(buffer.type()), piece.place()));
    kernels.add(new Kernel.Elementwise(AlikePieces.merged(program, step, pieces), List.of(buffer)));
    return Fused.of(Operand.whole(buffer, range)).cast(step.type());
  }

  private Fused reduce(Step step, Node.Reduce reduce) {
    Shape shape = program.step(step.operands().getFirst()).shape();
    boolean isTiny = ReductionOrder.of(shape, reduce.axes(), reduce.monoid()).isTiny();
    if (chooser.isForDevice()) {
      return reduce(
          Fused.together(shape, operands(step, shape)), reduce.monoid(), reduce.axes(), step);
    }
    for (int operand : step.operands()) {
      // A short reduction is one task, which would leave slow elements to one thread.
      if (!isTiny && shape.size() <= MAX_UNSHARED && get(operand).formula().isUnpredictable()) {
        store(operand);
      }
    }
    Fused elements = Fused.together(shape, operands(step, shape));
    if (step.operands().size() == 1 && gathersSeveral(elements, reduce)) {
      elements = elements.loadedFrom(fill(elements));
    }
    return reduce(elements, reduce.monoid(), reduce.axes(), step);
  }

  /**
   * Short rows are reduced across, so each operand would be transposed, where their result is
   * enough.
   */
  private static boolean gathersSeveral(Fused elements, Node.Reduce reduce) {
    Shape shape = elements.shape();
    ReductionOrder order = ReductionOrder.of(shape, reduce.axes(), reduce.monoid());
    return order.dealing() instanceof ReductionOrder.InSequence
        && order.length() >= MIN_TRANSPOSED
        && shape.size() >= MIN_STORED_ROWS
        && shape.size() <= MAX_OPTIONAL_STORE
        && reduce.axes().equals(List.of(shape.rank() - 1))
        && elements.streams().stream().filter(stream -> stream.layout().isDense()).count() > 1;
  }

  Fused reduce(Fused elements, Monoid monoid, List<Integer> axes, Step step) {
    Shape shape = elements.shape();
    ReductionOrder order = ReductionOrder.of(shape, axes, monoid).suitedTo(elements, monoid);
    Fused body =
        elements.view(Affine.along(shape.rank(), order.axes()), shape.select(order.axes()));
    if (order.isTiny() && order.length() * body.weight() <= 2 * MAX_WEIGHT) {
      Fused unrolled = TinyReduction.unroll(body, monoid, order, step.shape());
      if (unrolled.weight() <= MAX_WEIGHT) {
        return unrolled;
      }
    }
    return loaded(step, results -> new Kernel.Reduction(body, monoid, order, results));
  }

  private boolean isWorthStoring(int at, double demand) {
    Fused value = get(at);
    double size = (double) value.shape().size();
    if (demand <= size || size > MAX_OPTIONAL_STORE || value.formula().cost() == 0) {
      return false;
    }
    // A loop works out what is the same for all its elements only once.
    if (value.streams().isEmpty()) {
      return false;
    }
    Cost recompute = new Cost(demand * value.operations(), 0);
    Cost store =
        new Cost(
            size * value.operations() + demand,
            (outputs.contains(at) ? 1 : 2) * size * storedType(at).bytes());
    return chooser.choose(
        "a value with several uses",
        value.shape(),
        List.of(new Option<>("recompute", recompute, false), new Option<>("store", store, true)));
  }

  /** Each view would take a copy of the formula, and each copy takes the JIT its time. */
  private boolean isTooLargeToRepeat(int at, double demand, int views) {
    long size = get(at).shape().size();
    return views > 1
        && get(at).weight() > MAX_WEIGHT / 2
        && demand >= (double) size
        && size <= MAX_OPTIONAL_STORE;
  }

  /** Integers are stored as narrow as their range allows, unless they are an output anyway. */
  private ScalarType storedType(int at) {
    Fused value = get(at);
    return outputs.contains(at) ? value.formula().resultType(0) : value.narrowest();
  }

  /** Gives a step its own kernel, and lets its later users load it. */
  private Fused store(int at) {
    Fused value = get(at);
    Fused loaded = value.loadedFrom(fill(value.cast(storedType(at))));
    fused.put(at, loaded);
    return loaded;
  }

  /** Stores in one kernel those parts that take work, with integers as narrow as they can be. */
  List<Fused> stored(List<Fused> parts) {
    List<Fused> loaded = new ArrayList<>();
    List<Fused> bodies = new ArrayList<>();
    List<Buffer> results = new ArrayList<>();
    for (Fused part : parts) {
      if (part.streams().isEmpty() || (part.isCopy() && parts.size() > 1)) {
        loaded.add(part);
      } else {
        bodies.add(part.cast(part.narrowest()));
        results.add(newBuffer(part.narrowest(), part.shape()));
        loaded.add(part.loadedFrom(results.getLast()));
      }
    }
    if (!bodies.isEmpty()) {
      Shape shape = parts.getFirst().shape();
      Kernel.Piece whole = new Kernel.Piece(Fused.together(shape, bodies), Layout.dense(shape));
      kernels.add(new Kernel.Elementwise(List.of(whole), results));
    }
    return loaded;
  }

  /**
   * For a kernel that reads its operands twice and gathers nothing: the value as it is, if it is
   * cheap and its operands are constant or lie as it does; otherwise a stored copy.
   */
  Fused plain(Fused value) {
    boolean isPlain =
        value.formula().cost() <= CHEAP
            && !value.formula().canFail()
            && value.operands().stream()
                .allMatch(operand ->
                    operand.buffer() != null
                        && (operand.layout().isConstant()
                            || operand.layout().movedBy(-operand.layout().start()).isDense()));
    // A device gathers as easily as it loads, and would rather compute twice than store.
    return isPlain || (chooser.isForDevice() && !value.formula().isUnpredictable())
        ? value
        : value.loadedFrom(fill(value));
  }

  Buffer fill(Fused value) {
    Buffer buffer = newBuffer(value.formula().resultType(0), value.shape());
    Kernel.Piece whole = new Kernel.Piece(value, Layout.dense(value.shape()));
    kernels.add(new Kernel.Elementwise(List.of(whole), List.of(buffer)));
    return buffer;
  }

  void add(Kernel kernel) {
    kernels.add(kernel);
  }

  Buffer newBuffer(ScalarType type, Shape shape) {
    Buffer buffer = new Buffer(buffers.size(), type, shape);
    buffers.add(buffer);
    unclaimed.add(buffer);
    return buffer;
  }

  /** An output that is all of a buffer we computed takes that buffer over, and is not copied. */
  private Buffer output(int at) {
    Step step = program.step(at);
    if (step.shape().size() == 0) {
      return newBuffer(step.type(), step.shape());
    }
    Buffer buffer = wholeBuffer(at);
    return buffer != null && unclaimed.remove(buffer) ? buffer : fill(get(at));
  }
}
