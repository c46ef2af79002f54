package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Multiplication;
import dev.lockstep.cpu.loop.Multiplier;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Layout;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Multiplies block by block. A few rows of the left matrix stay in the nearest cache while they
 * meet each panel of a block of the right one, which stays in the next cache for all the rows.
 */
final class ProductTemplate implements Template {
  private static final int BLOCK_BYTES = 192 << 10;

  /** Rows that are at most this far apart are read where they lie, by code for that distance. */
  private static final int MAX_IN_PLACE = 64;

  /** Any others are copied to this distance, which keeps them in different sets of the cache. */
  private static final int COPIED_PITCH = Kernel.Product.RUN + 16;

  /**
   * A product of so many multiplications gets code for its own distance, to use once it is warm.
   */
  private static final double OWN_CODE = 1 << 28;

  private static final int MAX_OWN_PITCH = 1 << 16;

  private final Loops loops;
  private final Buffer result;
  private final Buffer left;
  private final Buffer right;
  private final Layout rows;
  private final Multiplication full;
  private final @Nullable Multiplication own;
  private final int height;
  private final int width;
  private final int depth;
  private final int panel;
  private final int pitch;
  private final int atOnce;
  private final int panelsInBlock;

  ProductTemplate(Kernel.Product kernel, Loops loops) {
    this.loops = loops;
    this.right = Objects.requireNonNull(kernel.right().buffer());
    this.result = kernel.results().getFirst();
    this.left = Objects.requireNonNull(kernel.left().buffer());
    this.rows = kernel.left().layout();
    this.height = (int) result.shape().extent(1);
    this.width = (int) result.shape().extent(2);
    this.depth = (int) rows.shape().extent(2);
    this.panel = Kernel.Product.panel(result.type());
    this.atOnce = Math.min(loops.panelsAtOnce(result.type()), width / panel);
    this.panelsInBlock =
        BLOCK_BYTES
            / (Math.min(depth, Kernel.Product.RUN) * panel * result.type().bytes())
            / atOnce
            * atOnce;
    this.pitch =
        rows.stride(1) > 0 && rows.stride(1) <= MAX_IN_PLACE ? (int) rows.stride(1) : COPIED_PITCH;
    this.full =
        loops.multiplication(result.type(), Math.min(height, Multiplication.ROWS), pitch, atOnce);
    boolean earnsCode =
        pitch != rows.stride(1)
            && rows.stride(1) > 0
            && rows.stride(1) <= MAX_OWN_PITCH
            && kernel.operations() >= OWN_CODE;
    this.own =
        earnsCode
            ? loops.multiplication(result.type(), Multiplication.ROWS, (int) rows.stride(1), atOnce)
            : null;
  }

  @Override
  public Runner newRunner(Memory memory) {
    Object sliver = result.type().newArray(pitch == COPIED_PITCH ? Multiplication.ROWS * pitch : 0);
    Object spare = result.type().newArray(panel);
    return new Runner() {
      @Override
      public void compute(long from, long to) {
        for (long row = from / width, end = to / width; row < end; ) {
          int count = (int) Math.min(end - row, height - row % height);
          multiply(memory, sliver, spare, row, count);
          row += count;
        }
      }

      @Override
      public void release() {}
    };
  }

  /** For rows of one matrix of the batch. */
  private void multiply(Memory memory, Object sliver, Object spare, long first, int count) {
    Object a = memory.array(left);
    Object b = memory.array(right);
    Object c = memory.array(result);
    int aAt = (int) (rows.offsetAt(first * depth) - memory.origin(left));
    int aStep = (int) rows.stride(1);
    int bAt = (int) (first / height * width * depth - memory.origin(right));
    int cAt = (int) (first * width - memory.origin(result));
    int rest = count % Multiplication.ROWS;
    Multiplication last =
        rest == 0 ? full : loops.multiplication(result.type(), rest, pitch, atOnce);
    for (int column = 0; column < width; column += panelsInBlock * panel) {
      int panels = Math.min(panelsInBlock, (width - column) / panel);
      for (int step = 0; step < depth; step += Kernel.Product.RUN) {
        memory.checkCancelled();
        int run = Math.min(Kernel.Product.RUN, depth - step);
        for (int row = 0; row < count; row += Multiplication.ROWS) {
          int start = aAt + row * aStep + step;
          int work = run * panels * panel;
          Multiplication form =
              count - row < Multiplication.ROWS
                  ? last
                  : own != null && own.isWarm(work) ? own : full;
          boolean copies = pitch == COPIED_PITCH && form != own;
          for (int i = 0; copies && i < Math.min(Multiplication.ROWS, count - row); i++) {
            System.arraycopy(a, start + i * aStep, sliver, i * pitch, run);
          }
          Multiplier code = form.form(work);
          int end = column + panels * panel;
          for (int at = column; at < end; at += atOnce * panel) {
            (at + atOnce * panel <= end ? code : form.single().form(work))
                .run(
                    copies ? sliver : a,
                    copies ? 0 : start,
                    b,
                    bAt + at * depth + step * panel,
                    depth * panel,
                    c,
                    cAt + row * width + at,
                    width,
                    spare,
                    run,
                    step > 0);
          }
        }
      }
    }
  }

  @Override
  public List<String> notes() {
    return List.of(full.describe());
  }
}
