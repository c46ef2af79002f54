package dev.lockstep.cli;

import dev.lockstep.gpu.Gpu;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code lockstep devices}. */
@Command(
    description = "List the OpenCL devices that --engine gpu can use.",
    footer = {"  lockstep devices", "  lockstep run --engine gpu:1 Program.java"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DevicesCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    List<Gpu.DeviceInfo> devices = Gpu.devices();
    if (devices.isEmpty()) {
      out.println(
          "No OpenCL device. Install your GPU's driver, or PoCL to try the engine without a GPU.");
    }
    for (Gpu.DeviceInfo device : devices) {
      out.println(
          Terminal.plain(
              Terminal.format(
                  "gpu:%d  %s (%s): %s, %d units, %.1f GB, %s",
                  device.index(),
                  device.name(),
                  device.driver(),
                  device.isGpu() ? "a GPU" : "no GPU",
                  device.units(),
                  device.memory() / 0x1p30,
                  device.hasDoubles() ? "f64" : "no f64")));
    }
    out.flush();
  }
}
