package dev.lockstep.gpu.code;

import dev.lockstep.gpu.driver.Device;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The launches that carry out one kernel of a plan, and what {@code explain} says of them. */
public final class Code {
  /** Enough groups to keep any device busy. No result depends on the device at hand. */
  static final int FULL_GRID = 2048;

  /** Below this, the sum of two indices still fits an int. */
  private static final long INT_INDICES = 1L << 30;

  private final boolean hasLongIndices;
  private final List<Launch> launches = new ArrayList<>();
  private final List<Buffer> scratch = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private Code(Kernel kernel) {
    this.hasLongIndices =
        Stream.of(
                Stream.concat(kernel.sources().stream(), kernel.results().stream())
                    .map(buffer -> buffer.shape().size()),
                kernel.bodies().stream().map(body -> body.shape().size()),
                kernel.bodies().stream()
                    .flatMap(body -> body.operands().stream())
                    .filter(operand -> operand.buffer() == null)
                    .map(operand -> operand.range().max()))
            .flatMap(sizes -> sizes)
            .anyMatch(size -> size >= INT_INDICES);
  }

  /** Null for a loop, and for a routine that runs from its portable body. */
  public static @Nullable Code of(Kernel kernel) {
    Code code = new Code(kernel);
    switch (kernel) {
      case Kernel.Elementwise map -> MapCode.add(code, map);
      case Kernel.Reduction reduction ->
          ReductionCode.add(
              code,
              reduction.body(),
              reduction.order().reduced(),
              reduction.monoid(),
              reduction.results());
      case Kernel.Scan scan -> Sequences.addScan(code, scan);
      case Kernel.Pack pack -> Sequences.addPack(code, pack);
      case Kernel.Blocks blocks -> WindowCode.add(code, blocks);
      case Kernel.Scatter scatter -> ScatterCode.add(code, scatter);
      case Kernel.Product product -> ProductCode.addDense(code, product);
      case Kernel.Call call -> {
        switch (call.routine().name()) {
          case SORT, ARGSORT -> SortCode.add(code, call);
          case SPARSE_ROWS -> ProductCode.addSparse(code, call);
          default -> {
            return null;
          }
        }
      }
      case Kernel.Iteration _ -> {
        return null;
      }
    }
    return code;
  }

  public List<Launch> launches() {
    return launches;
  }

  /** Buffers that only these launches use. */
  public List<Buffer> scratch() {
    return scratch;
  }

  public List<String> notes() {
    return notes;
  }

  Source source() {
    return new Source(hasLongIndices);
  }

  void launch(Source source, long groups) {
    launches.add(source.launch(groups));
  }

  /** Launches a thread for each of some positions. */
  void forEach(long count, BiConsumer<Source, String> body) {
    Source source = source();
    String position = source.index("g * THREADS + t");
    source.when(position + " < " + source.number(count), () -> body.accept(source, position));
    launch(source, Math.ceilDiv(count, Device.THREADS));
  }

  Buffer newScratch(ScalarType type, Shape shape) {
    scratch.add(new Buffer(-1 - scratch.size(), type, shape));
    return scratch.getLast();
  }

  void note(String format, Object... arguments) {
    notes.add(format.formatted(arguments));
  }
}
