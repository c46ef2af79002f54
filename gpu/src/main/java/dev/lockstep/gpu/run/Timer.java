package dev.lockstep.gpu.run;

import dev.lockstep.engine.Monitors;
import dev.lockstep.gpu.driver.Device;
import java.util.function.Supplier;

/**
 * Times queued work for the profiler. It has to wait for the device, so it does so only if asked.
 */
final class Timer {
  private Timer() {}

  static void timed(
      Device device, Object work, Supplier<String> name, double bytes, Runnable queue) {
    Monitors.Profiler profiler = Monitors.profiler();
    if (profiler == null) {
      queue.run();
      return;
    }
    device.finish();
    long start = System.nanoTime();
    queue.run();
    device.finish();
    profiler.timed(work, name, bytes, System.nanoTime() - start);
  }
}
