package dev.lockstep.cpu;

import dev.lockstep.plan.Bounds;
import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Range;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One thread's feeders for a stage. Where they slide, each keeps what the next tile needs again, so
 * that the halo of a window is computed once.
 */
final class Feeding implements Bounds.Stock {
  private final StageCode code;
  private final Memory memory;
  private final Template.Runner[] runners;

  /** The positions that are in each feeder's window. */
  private final @Nullable Range[] held;

  Feeding(StageCode code, Memory memory) {
    this.code = code;
    this.memory = memory;
    this.runners = new Template.Runner[code.feeders.size()];
    this.held = new Range[runners.length];
    Arrays.setAll(runners, i -> code.feeders.get(i).newRunner(memory));
  }

  /** Computes all that the root needs for some positions, and perhaps only some elements. */
  void feed(Range positions, @Nullable Range elements) {
    if (runners.length == 0) {
      return;
    }
    @Nullable Range[] needs = code.bounds.needs(positions, elements, this);
    for (int i = 0; i < runners.length; i++) {
      Range need = needs[i];
      Range lacking = need == null ? null : lacking(i, need);
      if (need == null || lacking == null) {
        continue;
      }
      held[i] = null;
      if (code.feeders.get(i).canBorrow(need)) {
        code.feeders.get(i).borrow(need, memory);
        continue;
      }
      boolean keeps = code.stage.slides();
      for (Buffer result : code.stage.feeders().get(i).results()) {
        if (result.equals(code.inPlace) && need.equals(positions) && need.equals(lacking)) {
          memory.borrow(result, code.results[0], 0);
          keeps = false;
        } else {
          memory.moveWindow(result, need, lacking.min() - need.min());
        }
      }
      runners[i].compute(lacking.min(), lacking.max() + 1);
      held[i] = keeps ? need : null;
    }
  }

  @Override
  public @Nullable Range lacking(int feeder, Range need) {
    Range have = held[feeder];
    if (have == null || !have.contains(need.min())) {
      return need;
    }
    if (have.contains(need)) {
      return null;
    }
    return code.feeders.get(feeder).canBorrow(need) ? need : new Range(have.max() + 1, need.max());
  }

  /** For when the buffers that the feeders read have changed. */
  void forget() {
    Arrays.fill(held, null);
    for (Template.Runner runner : runners) {
      runner.release();
    }
  }

  void release() {
    forget();
    code.stage.feeders().forEach(feeder -> feeder.results().forEach(memory::closeWindow));
  }
}
