package dev.lockstep.stream;

import dev.lockstep.engine.Executable;
import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program whose arrays do not fit the heap, as passes that go box by box through an ordinary
 * engine. Most steps are part of their users' passes. A large result goes to a scratch file.
 */
public final class Streaming implements Executable {
  /** A reduction of so few elements to a large result is done again wherever that is needed. */
  private static final int SHORT_REDUCTION = 64;

  final Program program;
  final Limits limits;
  final Function<Program, Executable> engine;

  private final BitSet stored = new BitSet();
  private final BitSet tables = new BitSet();

  /** In the order that they run. */
  private final List<Pass> passes = new ArrayList<>();

  /** Throws if some step cannot stream. */
  public Streaming(Program program, Function<Program, Executable> engine, Limits limits) {
    this.program = program;
    this.limits = limits;
    this.engine = engine;
    BitSet live = new BitSet();
    program.outputs().forEach(live::set);
    stored.or(live);
    for (int at = live.length() - 1; at >= 0; at = live.previousSetBit(at - 1)) {
      Step step = program.step(at);
      step.operands().forEach(live::set);
      stored.set(at, stored.get(at) || !isLocal(step));
      if (step.node() instanceof Node.Table) {
        tables.set(step.operands().getFirst());
      }
      boolean needsAll =
          step.node() instanceof Node.Table
              || isWhole(step)
              || step.node() instanceof Node.Result(Node.Loop _, int _);
      step.operands().stream()
          .limit(needsAll ? step.operands().size() : step.node() instanceof Node.Scatter ? 1 : 0)
          .filter(operand -> !(program.step(operand).node() instanceof Node.Table))
          .forEach(stored::set);
    }
    BitSet done = new BitSet();
    for (int at = stored.nextSetBit(0); at >= 0; at = stored.nextSetBit(at + 1)) {
      if (!done.get(at) && !(program.step(at).node() instanceof Node.Input)) {
        passes.add(passFor(at, done));
        passes.getLast().results().forEach(done::set);
      }
    }
  }

  static double bytes(Step step) {
    return (double) step.shape().size() * step.type().bytes();
  }

  boolean isHeld(Step step) {
    return bytes(step) <= limits.held() && step.shape().size() <= HeapStorage.MAX_LENGTH;
  }

  boolean isStored(int step) {
    return stored.get(step);
  }

  /** Whether it is looked up in, and so has to be whole. */
  boolean isTable(int step) {
    return tables.get(step);
  }

  int passes() {
    return passes.size();
  }

  private Step source(Step step) {
    return program.step(step.operands().getFirst());
  }

  /** Whether a box of it needs only some boxes of its operands. */
  private boolean isLocal(Step step) {
    return switch (step.node()) {
      case Node.Table _ -> {
        requireFit("a lookup", Stream.of(source(step)));
        yield true;
      }
      case Node.Index _,
          Node.Map _,
          Node.View _,
          Node.Reshape _,
          Node.Assemble _,
          Node.Chosen _,
          Node.Result(Node.Window _, int _) ->
          true;
      case Node.Call(Routine routine) -> routine.name() == Routine.Name.RANK_WINDOWS;
      case Node.Reduce reduce ->
          !isHeld(step) && source(step).shape().select(reduce.axes()).size() <= SHORT_REDUCTION;
      default -> false;
    };
  }

  /** Whether it has no way to go box by box. */
  private boolean isWhole(Step step) {
    return switch (step.node()) {
      case Node.Pack _ -> true;
      case Node.Product _ ->
          bytes(program.step(step.operands().get(1))) / (double) step.shape().extent(0)
              > limits.largestBox();
      case Node.Scatter _ ->
          !isHeld(step)
              || step.shape().size() >= program.step(step.operands().get(1)).shape().size();
      case Node.Call(Routine routine) ->
          routine.isByRows()
              ? bytes(source(step)) / (double) step.shape().extent(0) > limits.largestBox()
              : routine.name() != Routine.Name.COUNT_BYTES && !isLocal(step);
      case Node.Result(Node.Scan scan, int _) ->
          scan.inSequence()
              && (double) step.shape().extent(scan.axis()) * Double.BYTES > limits.largestBox();
      case Node.Result(Node.Loop loop, int _) ->
          loop.body().steps().stream().allMatch(this::isHeld);
      default -> false;
    };
  }

  private void requireFit(String what, Stream<Step> arrays) {
    List<Step> all = arrays.toList();
    if (all.stream().mapToDouble(Streaming::bytes).sum() > limits.whole()
        || all.stream().anyMatch(each -> each.shape().size() > HeapStorage.MAX_LENGTH)) {
      Step largest = Collections.max(all, Comparator.comparingDouble(Streaming::bytes));
      throw new UnsupportedOperationException(
          "%s cannot stream, and %s %s is too large for %s; reduce or slice it first"
              .formatted(
                  what,
                  largest.type(),
                  largest.shape(),
                  largest.shape().size() > HeapStorage.MAX_LENGTH
                      ? "a Java array"
                      : "the heap, which -Xmx sets"));
    }
  }

  private Pass passFor(int at, BitSet done) {
    Step step = program.step(at);
    if (isWhole(step)) {
      requireFit(
          nameOf(step.node()),
          Stream.concat(step.operands().stream().map(program::step), Stream.of(step)));
      return new WholePass(this, alike(at));
    }
    return switch (step.node()) {
      case Node.Reduce _ when !isLocal(step) -> new ReducePass(this, siblings(at, done));
      case Node.Scatter _ -> new ScatterPass(this, at);
      case Node.Call(Routine routine) when routine.name() == Routine.Name.COUNT_BYTES ->
          new ScatterPass(this, at);
      case Node.Result(Node.Scan scan, int _) -> new ScanPass(this, alike(at), scan);
      case Node.Result(Node.Loop loop, int _) -> new LoopPass(this, alike(at), loop);
      default -> new MapPass(this, at);
    };
  }

  static String nameOf(Node node) {
    return switch (node) {
      case Node.Call(Routine routine) ->
          routine.name().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      case Node.Result(Node.Scan _, int _) -> "a scan in sequence";
      case Node.Result _ -> "a loop";
      case Node.Pack _ -> "a selection by a mask";
      case Node.Product _ -> "a matrix product";
      default -> "a scatter";
    };
  }

  /** The stored results of one operation. */
  private List<Integer> alike(int first) {
    Step step = program.step(first);
    return step.node() instanceof Node.Result(Node.Several operation, int _)
        ? stored.stream()
            .filter(at ->
                program.step(at).node() instanceof Node.Result other
                    && program.step(at).operands().equals(step.operands())
                    && other.operation().equals(operation))
            .boxed()
            .toList()
        : List.of(first);
  }

  /**
   * The reductions that can share a pass with one, since they need nothing that is stored after it.
   */
  private List<Integer> siblings(int first, BitSet done) {
    Step step = program.step(first);
    List<Integer> group = new ArrayList<>(List.of(first));
    BitSet later = new BitSet();
    later.set(first);
    for (int at = first + 1; at < stored.length(); at++) {
      Step other = program.step(at);
      boolean waits = other.operands().stream().anyMatch(later::get);
      boolean isAlike =
          other.node() instanceof Node.Reduce reduce
              && reduce.axes().equals(((Node.Reduce) step.node()).axes())
              && source(other).shape().equals(source(step).shape());
      if (stored.get(at) && !done.get(at) && !waits && isAlike) {
        group.add(at);
      }
      later.set(at, waits || (stored.get(at) && !(other.node() instanceof Node.Input)));
    }
    return group;
  }

  @Override
  public List<Storage> run(Storage[] inputs) {
    return run(inputs, null);
  }

  @Override
  public void runInto(Storage[] inputs, Object target) {
    Storage result = run(inputs).getFirst();
    result.read(0, target, 0, Array.getLength(target));
    if (result instanceof FileStorage scratch && Stream.of(inputs).noneMatch(scratch::equals)) {
      scratch.release();
    }
  }

  @Override
  public void runToFile(Storage[] inputs, FileSink sink) {
    var _ = run(inputs, sink);
  }

  private List<Storage> run(Storage[] inputs, @Nullable FileSink sink) {
    try (Store store = new Store(this, inputs, sink)) {
      store.requireRoom(passes);
      passes.forEach(pass -> pass.run(store));
      return store.outputs();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public String explain() {
    List<String> lines =
        new ArrayList<>(
            List.of(
                passes.size()
                    + (passes.size() == 1 ? " pass" : " passes")
                    + ", streamed on cpu, since the arrays do not fit the heap"));
    for (Pass pass : passes) {
      Step step = program.step(pass.results().getFirst());
      lines.add(
          "  %s, for %s %s%s"
              .formatted(
                  pass.describe(), step.type(), step.shape(), isHeld(step) ? "" : " in a file"));
    }
    return String.join("\n", lines);
  }
}
