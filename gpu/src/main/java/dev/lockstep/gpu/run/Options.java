package dev.lockstep.gpu.run;

import dev.lockstep.gpu.Gpu;
import dev.lockstep.gpu.driver.OpenCl;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What follows {@code gpu:}.
 *
 * @param device a number or part of a name; empty for the first GPU, or else the first device
 * @param memory the most bytes to use
 */
record Options(String device, long memory, boolean allowsDoubles) {
  static final Options USUAL = new Options("", Long.MAX_VALUE, true);

  /** The driver and the screen need the rest. */
  private static final double MEMORY_SHARE = 0.95;

  static Options parse(String text) {
    String device = USUAL.device;
    long memory = USUAL.memory;
    boolean allowsDoubles = USUAL.allowsDoubles;
    for (String each : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String option = each.strip();
      if (option.startsWith("memory=")) {
        memory = Sizes.parse(option.substring("memory=".length()));
      } else if (option.equals("f64=off") || option.equals("f64=on")) {
        allowsDoubles = option.equals("f64=on");
      } else if (option.contains("=")) {
        throw new IllegalArgumentException(
            "the engine gpu takes a device, memory=SIZE and f64=off, not " + option);
      } else if (!option.isEmpty()) {
        device = option;
      }
    }
    return new Options(device, memory, allowsDoubles);
  }

  Machine open() {
    Gpu.DeviceInfo info = chosenFrom(Gpu.devices());
    return new Machine(
        new Pool(OpenCl.open(info), Math.min(memory, (long) (MEMORY_SHARE * info.memory()))),
        allowsDoubles && info.hasDoubles(),
        new ConcurrentLinkedQueue<>());
  }

  Gpu.DeviceInfo chosenFrom(List<Gpu.DeviceInfo> devices) {
    if (devices.isEmpty()) {
      throw new UnsupportedOperationException(
          "found no OpenCL device; install your GPU's driver, or PoCL to try the engine without a GPU");
    }
    return devices.stream()
        .filter(info ->
            device.matches("\\d+")
                ? device.equals(Integer.toString(info.index()))
                : (info.name() + " " + info.driver()).toLowerCase(Locale.ROOT).contains(device))
        .min(Comparator.comparing(info -> !info.isGpu()))
        .orElseThrow(() ->
            new IllegalArgumentException(
                "no device is '%s'; found %s"
                    .formatted(
                        device,
                        devices.stream().map(info -> info.index() + ": " + info.name()).toList())));
  }
}
