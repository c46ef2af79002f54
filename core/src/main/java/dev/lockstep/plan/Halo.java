package dev.lockstep.plan;

import dev.lockstep.scalar.Range;
import org.jspecify.annotations.Nullable;

/** Tells whether a stage's feeders gain by keeping what consecutive tiles both need. */
final class Halo {
  /** As a share of a tile, a halo that is worth keeping. */
  private static final double WORTH_KEEPING = 0.02;

  private Halo() {}

  /** The stage, sliding; or null, unless every feeder's needs are a band that moves steadily on. */
  static @Nullable Stage kept(Stage stage) {
    Bounds bounds = new Bounds(stage);
    double halo = 0;
    for (long tile : stage.samples()) {
      // A border may well turn back on itself at the ends.
      boolean isInside = tile > 0 && tile < stage.tiles() - 2;
      @Nullable Range[] now = bounds.needs(stage.positions(tile), null, Bounds.Stock.NONE);
      @Nullable Range[] next =
          isInside ? bounds.needs(stage.positions(tile + 1), null, Bounds.Stock.NONE) : now;
      for (int i = 0; i < now.length; i++) {
        Range first = now[i];
        Range second = next[i];
        Kernel feeder = stage.feeders().get(i);
        if (first == null || second == null) {
          continue;
        }
        double share =
            (double) first.length() / (double) feeder.results().getFirst().shape().size();
        if (share > 0.5 || second.min() < first.min()) {
          return null;
        }
        // A feeder that skips elements gains nothing from what it kept.
        if (isInside && (first.contains(second.min()) || feeder.quantum() > 1)) {
          halo = Math.max(halo, share * (double) stage.tiles() - 1);
        }
      }
    }
    return halo > WORTH_KEEPING
        ? new Stage(stage.feeders(), stage.root(), stage.tile(), halo)
        : null;
  }
}
