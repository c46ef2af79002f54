// Smooths an image with the 3×3 mean, and shows the plan and the time.
//
//     ./lockstep run examples/Smooth.java [IN [OUT]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.ArrayFiles;

/** Edge pixels repeat outwards, and each channel of a colour image is smoothed on its own. */
NdArray smooth(NdArray image) {
  NdArray mean = image.window(3, 3).border(Border.NEAREST).mean();
  return (image.dtype().isFloat() ? mean : round(mean)).astype(image.dtype());
}

/** Rings with noise on them. */
NdArray generated(int side) {
  NdArray x = linspace(-40, 40, side);
  NdArray rings = sin(hypot(x, x.expandDims(1))).times(80).plus(128);
  return rings.plus(rng(1).integers(-40, 40, side, side)).astype(DType.U8).eval();
}

double millisToSmooth(NdArray image) {
  long start = System.nanoTime();
  smooth(image).eval();
  return (System.nanoTime() - start) / 1e6;
}

void main(String[] args) throws IOException {
  NdArray image = args.length > 0 ? ArrayFiles.read(Path.of(args[0])) : generated(2048);
  double first = millisToSmooth(image);
  if (args.length > 1) {
    ArrayFiles.write(Path.of(args[1]), smooth(image));
  }

  // A kernel starts as scalar code, and turns to vectors once the JIT has compiled them.
  double warm = first;
  for (long start = System.nanoTime(); System.nanoTime() - start < 1e9; ) {
    warm = Math.min(warm, millisToSmooth(image));
  }
  IO.println(smooth(image).explain());
  IO.println(
      "smoothed %s %s in %.1f ms at first, and %.2f ms at best"
          .formatted(image.dtype(), Arrays.toString(image.shape()), first, warm));
}
