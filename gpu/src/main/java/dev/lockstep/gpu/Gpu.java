package dev.lockstep.gpu;

import dev.lockstep.gpu.driver.Device;
import dev.lockstep.gpu.driver.OpenCl;
import java.util.List;

/** The devices behind {@code Lockstep.withEngine("gpu", ...)}. */
public final class Gpu {
  private Gpu() {}

  /**
   * What a device is and has.
   *
   * @param index selects it, as in {@code gpu:1}
   * @param isGpu false for a driver that runs on the processor, such as PoCL
   * @param units of computing, each of which runs groups of threads
   * @param memory in bytes
   * @param largestArray in bytes
   */
  public record DeviceInfo(
      int index,
      String name,
      String driver,
      boolean isGpu,
      int units,
      long memory,
      long largestArray,
      boolean hasDoubles) {}

  /** All that the installed OpenCL drivers offer, which may be none. */
  public static List<DeviceInfo> devices() {
    return OpenCl.devices();
  }

  /** Waits for all queued work. Reading a result waits by itself, so only a timer needs this. */
  public static void await() {
    OpenCl.opened().forEach(Device::finish);
  }
}
