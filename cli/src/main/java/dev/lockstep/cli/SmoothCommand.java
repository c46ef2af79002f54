package dev.lockstep.cli;

import dev.lockstep.Border;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.Contents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep smooth}. */
@Command(
    description = {
      "Smooth a picture, each page of a stack, a series, or each column of a table.",
      "A picture keeps its type, and edge values repeat outwards. A mean skips missing values."
    },
    footer = {
      "  lockstep smooth noisy.png smooth.png",
      "  lockstep smooth --median --size 5 scan.tif clean.tif",
      "  lockstep smooth --only co2 --size 52 weekly.csv yearly.csv"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class SmoothCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN")
  Path in;

  @Parameters(index = "1", paramLabel = "OUT")
  Path out;

  @Option(names = "--size", paramLabel = "N", description = "The window's width (default: 3).")
  @Nullable Integer size;

  @Option(names = "--median", description = "Take the window's median, and not its mean.")
  boolean median;

  @Option(
      names = "--sigma",
      paramLabel = "S",
      description = "Blur with a Gaussian of this width instead.")
  @Nullable Double sigma;

  @Option(
      names = "--axes",
      split = ",",
      paramLabel = "AXIS",
      description = "Smooth along these, from 0.")
  int @Nullable [] axes;

  @Option(
      names = "--only",
      paramLabel = "NAME",
      description = "A column or an array to keep. Repeat it for more.")
  List<String> names = new ArrayList<>();

  @Mixin EngineOptions options;

  @Override
  public Integer call() throws IOException {
    if (sigma != null && (median || size != null)) {
      throw new ParameterException(
          spec.commandLine(), "--sigma goes with neither --size nor --median");
    }
    if (size != null && size < 1) {
      throw new ParameterException(spec.commandLine(), "--size must be at least 1");
    }
    options.apply();
    Contents contents = ArrayFiles.open(in, names.toArray(new String[0]));
    if (contents.isTable() && axes != null) {
      throw new ParameterException(
          spec.commandLine(), "a table is smoothed down its columns, and takes no --axes");
    }
    ArrayFiles.write(
        out,
        contents.map(x -> {
          NdArray smooth = smooth(x);
          return contents.isTable() || x.ndim() == 1
              ? smooth
              : Casts.rounded(smooth.eval(), x.dtype());
        }));
    return ExitCode.OK;
  }

  private NdArray smooth(NdArray x) {
    int last = x.ndim() - (Planes.isColour(x) ? 2 : 1);
    int[] along =
        axes != null ? axes : IntStream.rangeClosed(Math.max(0, last - 1), last).toArray();
    long[] window = new long[x.ndim()];
    Arrays.fill(window, 1);
    for (int axis : along) {
      if (axis < 0 || axis >= x.ndim()) {
        throw new IllegalArgumentException(Terminal.describe(x) + " has no axis " + axis);
      }
      window[axis] = Objects.requireNonNullElse(size, 3);
    }
    if (sigma != null) {
      return Images.gaussian(x, sigma, Border.NEAREST, along);
    }
    Window windows = x.window(window).border(Border.NEAREST);
    return median ? windows.median() : x.dtype().isFloat() ? windows.nanmean() : windows.mean();
  }
}
