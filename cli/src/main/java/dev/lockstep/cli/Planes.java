package dev.lockstep.cli;

import dev.lockstep.NdArray;
import dev.lockstep.io.Pictures;
import java.nio.file.Path;
import java.util.Arrays;

/** How the commands see an array that may be a picture. */
final class Planes {
  private Planes() {}

  /** A short third axis is channels; a longer one makes the array a stack of pages. */
  static boolean isColour(NdArray x) {
    return (x.ndim() == 3 || x.ndim() == 4) && x.shape(-1) <= 4;
  }

  /** One value for each pixel. */
  static NdArray grey(NdArray x) {
    if (!isColour(x)) {
      return x;
    }
    long[] shape = Arrays.copyOf(x.shape(), x.ndim() - 1);
    return Pictures.brightness(x.reshape(-1, x.shape(-2), x.shape(-1))).reshape(shape);
  }

  /** Whether a file is for looking at, rather than for keeping numbers. */
  static boolean isForViewing(Path file) {
    return hasExtension(file, "png|jpe?g|ppm|pnm");
  }

  static boolean isTable(Path file) {
    return hasExtension(file, "csv|tsv");
  }

  private static boolean hasExtension(Path file, String any) {
    return file.toString().matches("(?is).*\\.(" + any + ")");
  }
}
