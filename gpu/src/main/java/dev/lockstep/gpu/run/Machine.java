package dev.lockstep.gpu.run;

import dev.lockstep.gpu.code.Launch;
import java.util.Queue;

/**
 * An open device, as one engine may use it.
 *
 * @param faultRecords those that are ready for an evaluation
 */
record Machine(Pool pool, boolean hasDoubles, Queue<Block> faultRecords) {
  void requireSupport(Launch launch) {
    if (!hasDoubles && launch.usesDoubles()) {
      throw new UnsupportedOperationException(
          "this program computes in f64, which %s does not offer; running sums, sums by scatter and some functions use f64 for f32 arrays too"
              .formatted(pool.device.info().name()));
    }
  }
}
