package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One operand of a kernel, as the offsets in its buffer that some of the results need. */
sealed interface Read {
  Buffer buffer();

  /**
   * Null if these positions do not read it.
   *
   * @param elements for a reduction, the part of each result's elements; null for all
   */
  @Nullable Range offsets(Range positions, @Nullable Range elements);

  /** The kernel's reads of the buffers that are {@code wanted}. */
  static List<Read> of(Kernel kernel, Predicate<Buffer> wanted) {
    List<Read> reads = new ArrayList<>();
    List<Fused> bodies = kernel.bodies();
    for (int piece = 0; piece < bodies.size(); piece++) {
      for (Operand operand : bodies.get(piece).operands()) {
        Buffer buffer = operand.buffer();
        if (buffer != null && wanted.test(buffer)) {
          reads.add(of(kernel, piece, buffer, operand.layout()));
        }
      }
    }
    return reads;
  }

  private static Read of(Kernel kernel, int piece, Buffer buffer, Layout layout) {
    return switch (kernel) {
      case Kernel.Elementwise map ->
          new InStep(buffer, map.pieces().get(piece).place().merged(), layout.merged());
      case Kernel.Reduction reduction ->
          new Reduced(
              buffer,
              layout.along(reduction.order().kept()).merged(),
              layout.along(reduction.order().reduced()).merged().movedBy(-layout.start()));
      case Kernel.Blocks blocks -> new ByBlocks(buffer, blocks, layout.merged());
      case Kernel.Product product -> {
        long[] strides = product.results().getFirst().shape().strides();
        yield new ByRuns(
            buffer, strides[1 - piece], layout.shape().strides()[1 - piece], layout.merged());
      }
      case Kernel.Scan _, Kernel.Whole _ ->
          new InStep(buffer, Layout.dense(layout.shape()).merged(), layout.merged());
    };
  }

  /** One element for each result of a piece, which goes to {@code place}. */
  record InStep(Buffer buffer, Layout place, Layout layout) implements Read {
    @Override
    public @Nullable Range offsets(Range positions, @Nullable Range elements) {
      long from = place.countBelow(positions.min());
      long to = place.countBelow(positions.max() + 1);
      return from < to ? layout.offsets(new Range(from, to - 1)) : null;
    }
  }

  /** The offsets {@code across} the results, plus those {@code along} each one's elements. */
  record Reduced(Buffer buffer, Layout across, Layout along) implements Read {
    @Override
    public Range offsets(Range positions, @Nullable Range elements) {
      return across
          .offsets(positions)
          .plus(
              along.offsets(elements != null ? elements : new Range(0, along.shape().size() - 1)));
    }
  }

  /** Each run of {@code results} positions needs a run of {@code elements}. */
  record ByRuns(Buffer buffer, long results, long elements, Layout layout) implements Read {
    @Override
    public Range offsets(Range positions, @Nullable Range unused) {
      return layout.offsets(
          new Range(
              positions.min() / results * elements,
              (positions.max() / results + 1) * elements - 1));
    }
  }

  /** A block's own rows, and those of the next block that its windows reach. */
  record ByBlocks(Buffer buffer, Kernel.Blocks kernel, Layout layout) implements Read {
    @Override
    public Range offsets(Range positions, @Nullable Range elements) {
      long last = positions.max() / kernel.quantum();
      long rows = kernel.width() + kernel.windowsIn(last) - 1;
      return layout.offsets(
          new Range(
              kernel.sourceOf(positions.min() / kernel.quantum()),
              kernel.sourceOf(last) + rows * kernel.inner() - 1));
    }
  }
}
