package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Windowing;
import dev.lockstep.plan.Chooser.Option;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.schedule.Schedule;
import dev.lockstep.schedule.Schedules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Chooses how to reduce a window, and adds the kernels. The choice changes how floats round, so it
 * looks at nothing but the shapes, the operator and the target.
 */
final class WindowLowering {
  /** Past this width, taking each element in turn is never the cheapest. */
  private static final int MAX_ONE_BY_ONE = 16;

  /** A device keeps a window's elements, and more than as many again, in local memory. */
  private static final int MAX_LOCAL_BYTES = Target.LOCAL_BYTES / 3;

  private static final int LEAST_TILE = 256;
  private static final int MIN_LOCAL_WIDTH = 8;

  private final Fuser fuser;
  private final Node.Window window;
  private final Shape shape;
  private final int parts;
  private final List<Fused> operands;

  private WindowLowering(Fuser fuser, Step step, Node.Window window, Shape source) {
    this.fuser = fuser;
    this.window = window;
    this.shape = step.shape();
    this.parts = window.merge().results().size();
    this.operands = fuser.operands(step, source);
  }

  /** Each part of the state, for every position of the window. */
  static List<Fused> lower(Fuser fuser, Step step, Node.Window window, Shape source) {
    WindowLowering lowering = new WindowLowering(fuser, step, window, source);
    List<Option<Supplier<List<Fused>>>> options =
        lowering.methods().stream().map(lowering::option).toList();
    String question = "a window (%s) of %s over".formatted(window.name(), window.size());
    return fuser.chooser.choose(question, source, options).get();
  }

  private List<Windowing> methods() {
    long width = window.size().size();
    boolean blocksFit = !fuser.chooser.isForDevice() || suitsLocalMemory(width);
    if (window.method() != null && (window.method() != Windowing.BLOCKS || blocksFit)) {
      return List.of(window.method());
    }
    if (fuser.chooser.isForDevice() && blocksFit && width >= MIN_LOCAL_WIDTH) {
      // It is the only way that passes through memory once.
      return List.of(Windowing.BLOCKS);
    }
    List<Windowing> methods = new ArrayList<>();
    if (width <= MAX_ONE_BY_ONE) {
      methods.add(Windowing.COMMUTATIVE);
    }
    methods.addAll(
        Long.bitCount(width) == 1
            ? List.of(Windowing.PREFIX)
            : List.of(Windowing.SHORTEST, Windowing.DIGITS, Windowing.SPLIT, Windowing.INTERSECT));
    // Its counts would differ from row to row, and cost this axis and the next a division each.
    if (window.trait() != Node.Window.Trait.COUNTS && !fuser.chooser.isForDevice()) {
      methods.add(Windowing.BLOCKS);
    }
    return List.copyOf(methods);
  }

  /** A group takes a tile of one line, which must be long enough to keep its threads busy. */
  private boolean suitsLocalMemory(long width) {
    int bytes = window.merge().resultTypes().stream().mapToInt(ScalarType::bytes).sum();
    return width > 1
        && Math.max(width, LEAST_TILE) * bytes <= MAX_LOCAL_BYTES
        && shape.extent(axis()) * inner() >= LEAST_TILE;
  }

  private Option<Supplier<List<Fused>>> option(Windowing method) {
    String name = method.name().toLowerCase(Locale.ROOT);
    if (method == Windowing.BLOCKS) {
      return new Option<>(
          name,
          new Cost(shape.size() * Kernel.Blocks.operations(window.merge(), inner()), 0),
          this::blocks);
    }
    Schedule schedule =
        Schedules.of(
            method, window.size(), window.before(), window.trait() == Node.Window.Trait.SUBTRACTS);
    double operations = PassGrouping.of(schedule, window, parts).operations();
    return new Option<>(
        name,
        new Cost(shape.size() * operations, 0),
        () -> new ScheduleLowering(fuser, window, schedule, shape, operands).results(),
        schedule.counts());
  }

  private int axis() {
    return IntStream.range(0, shape.rank())
        .filter(axis -> window.size().extent(axis) > 1)
        .findFirst()
        .orElseThrow();
  }

  private long inner() {
    return shape.strides()[axis()];
  }

  private List<Fused> blocks() {
    Shape source = operands.getFirst().shape();
    Fused body = Fused.together(source, operands.stream().map(fuser::plain).toList());
    long width = window.size().size();
    Shape whole =
        fuser.chooser.isForDevice()
            ? shape
            : shape.with(axis(), Math.ceilDiv(shape.extent(axis()), width) * width);
    List<Buffer> results =
        window.merge().resultTypes().stream().map(type -> fuser.newBuffer(type, whole)).toList();
    fuser.add(new Kernel.Blocks(body, window.merge(), axis(), width, results));
    return results.stream()
        .map(result -> Fused.whole(result).view(Affine.identity(shape.rank()), shape))
        .toList();
  }
}
