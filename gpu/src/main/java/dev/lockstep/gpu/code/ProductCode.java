package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Sets up the kernels for dense and sparse products. */
final class ProductCode {
  private static final int SLICE = 16;
  private static final int BLOCK_WIDTH = 4;

  /** With fewer tiles than this, a long inner axis is cut into parts. */
  private static final int FEW_TILES = 256;

  private static final int MIN_PART = 512;
  private static final int MAX_ROW_LANES = 32;
  private static final int ENTRIES_FOR_A_LANE = 4;

  private ProductCode() {}

  static void addDense(Code code, Kernel.Product product) {
    Buffer result = product.results().getFirst();
    ScalarType type = result.type();
    Shape shape = result.shape();
    long depth = product.left().layout().shape().extent(2);
    int across = shape.extent(2) <= 16 ? 4 : shape.extent(2) <= 32 ? 8 : 16;
    boolean isLarge = type.bytes() == Float.BYTES && shape.size() >= FEW_TILES * 128L * 64;
    int tall = across == 4 ? 2 : across == 16 && isLarge ? 8 : 4;
    int height = THREADS / across * tall;
    long columns = Math.ceilDiv(shape.extent(2), across * BLOCK_WIDTH);
    long rows = Math.ceilDiv(shape.extent(1), height);
    long tiles = shape.extent(0) * rows * columns;
    long span = Math.ceilDiv(depth, Math.max(1, Math.min(FEW_TILES / tiles, depth / MIN_PART)));
    long parts = Math.ceilDiv(depth, span);
    Buffer target = parts == 1 ? result : code.newScratch(type, Shape.of(parts, shape.size()));

    Source source = code.source();
    Source.Split column = source.split("g", columns);
    Source.Split row = source.split(column.high(), rows);
    Source.Split batch = source.split(row.high(), shape.extent(0));
    String name = type.isFloat() ? Types.name(type) : Types.unsigned(type);
    source.define("T", name);
    source.define("T4", name + BLOCK_WIDTH);
    source.define("MULTIPLY_ADD(a, b, c)", type.isFloat() ? "fma(a, b, c)" : "((a) * (b) + (c))");
    source.define("SLICE", SLICE);
    source.define("ACROSS", across);
    source.define("TALL", tall);
    source.define("TILE_COLUMN", column.low());
    source.define("TILE_ROW", row.low());
    source.define("PLANE", row.high());
    source.define("PART", batch.high());
    source.define("SPAN", source.argument(span));
    source.define("DEPTH", source.argument(depth));
    source.define("ROWS", source.argument(shape.extent(1)));
    source.define("COLUMNS", source.argument(shape.extent(2)));
    source.define("RESULT", source.writing(target));
    defineOperand(source, "LEFT", product.left(), batch.low(), 2);
    defineOperand(source, "RIGHT", product.right(), batch.low(), 1);
    source.insert("product");
    code.launch(source, parts * tiles);
    code.note(
        "tiles of %s x %s in local memory%s",
        height,
        across * BLOCK_WIDTH,
        parts == 1 ? "" : ", for each of " + parts + " parts of the terms");
    if (parts > 1) {
      ReductionCode.add(
          code, Fused.whole(target), List.of(0), Monoids.SUM.over(type), product.results());
    }
  }

  private static void defineOperand(
      Source source, String name, Operand operand, String batch, int terms) {
    Layout layout = operand.layout();
    source.define(
        name + "(i, j)",
        "%s[%s]"
            .formatted(
                source.reading(Objects.requireNonNull(operand.buffer())),
                Site.origin(source).with(0, batch).with(1, "i").with(2, "j").offset(layout)));
    source.define(name + "_RUNS_ALONG_TERMS", Math.abs(layout.stride(terms)) == 1);
  }

  static void addSparse(Code code, Kernel.Call call) {
    Buffer result = call.results().getFirst();
    long rows = result.shape().extent(0);
    long width = result.shape().size() / rows;
    long entries = call.operands().get(1).shape().size();
    int lanes =
        width > 1
            ? 1
            : Integer.highestOneBit(
                Math.clamp(entries / rows / ENTRIES_FOR_A_LANE, 1, MAX_ROW_LANES));
    Source source = code.source();
    Iterator<Buffer> operands = call.operands().iterator();
    for (String name : List.of("OFFSETS", "COLUMNS", "VALUES", "DENSE")) {
      source.define(name, source.reading(operands.next()));
    }
    source.define("T", Types.name(result.type()));
    source.define("RESULT", source.writing(result));
    source.define("RESULTS", source.argument(result.shape().size()));
    source.define("WIDTH", source.number(width));
    source.define("LANES", lanes);
    source.insert("sparse_rows");
    code.launch(source, Math.ceilDiv(result.shape().size(), THREADS / lanes));
    code.note("%s for each row", lanes == 1 ? "1 thread" : lanes + " threads");
  }
}
