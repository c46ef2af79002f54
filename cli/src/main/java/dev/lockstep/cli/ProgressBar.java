package dev.lockstep.cli;

import dev.lockstep.engine.Monitors;
import java.io.PrintWriter;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One line on a terminal, which appears once the work has proved long and goes at its end. */
final class ProgressBar implements Monitors.Progress {
  private static final long DELAY_NANOS = 700_000_000;
  private static final long FRAME_NANOS = 100_000_000;
  private static final int WIDTH = 30;
  private static final String CLEAR = "\r\u001b[K";

  /** Work inside other work, or beside it, has to wait for the line. */
  private static final AtomicReference<@Nullable ProgressBar> OWNER = new AtomicReference<>();

  private final PrintWriter out;
  private final String unit;
  private final long total;
  private final long start = System.nanoTime();
  private long nextFrame = DELAY_NANOS;

  /** A total of {@code Long.MAX_VALUE} is unknown. */
  ProgressBar(PrintWriter out, String unit, long total) {
    this.out = out;
    this.unit = unit;
    this.total = total;
    OWNER.compareAndSet(null, this);
  }

  @Override
  public void turned(long done) {
    long elapsed = System.nanoTime() - start;
    if (elapsed >= nextFrame && equals(OWNER.get())) {
      nextFrame = elapsed + FRAME_NANOS;
      out.print(CLEAR + line(done, elapsed / 1e9));
      out.flush();
    }
  }

  String line(long done, double seconds) {
    if (total == Long.MAX_VALUE) {
      return Terminal.format("%,d %s in %.0f s", done, unit, seconds);
    }
    int full = (int) ((double) done / total * WIDTH);
    return Terminal.format(
        "[%s%s] %,d of %,d %s, %.0f s left",
        "#".repeat(full),
        "-".repeat(WIDTH - full),
        done,
        total,
        unit,
        seconds * (total - done) / Math.max(1, done));
  }

  /** Makes way for other text. */
  void clear() {
    if (equals(OWNER.get()) && nextFrame > DELAY_NANOS) {
      out.print(CLEAR);
      out.flush();
    }
  }

  @Override
  public void close() {
    clear();
    OWNER.compareAndSet(this, null);
  }
}
