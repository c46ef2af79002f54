// Redraws a picture in a few colours, which k-means chooses.
//
//     ./lockstep run examples/Posterise.java [IN [OUT.png [COLOURS]]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

/** The differences from every colour are never stored: they fuse into the search. */
NdArray nearest(NdArray pixels, NdArray colours) {
  return square(pixels.expandDims(1).minus(colours)).sum(2).argmin(1);
}

/** Each colour moves to the mean of its pixels, if it has any. */
NdArray moved(NdArray pixels, NdArray colours) {
  NdArray groups = nearest(pixels, colours);
  NdArray counts = bincount(groups, colours.shape(0)).expandDims(1);
  NdArray sums = zeros(colours.shape()).scatter(groups, pixels, Combiner.SUM, 0);
  return where(counts.gt(0), sums.div(counts).astype(DType.F32), colours);
}

/** Each further colour is that of the pixel which is furthest from all before. */
NdArray farApart(NdArray pixels, int count) {
  NdArray colours = pixels.get(":1");
  while (colours.shape(0) < count) {
    NdArray furthest = square(pixels.expandDims(1).minus(colours)).sum(2).min(1).argmax();
    colours = concatenate(colours, pixels.take(furthest.reshape(1), 0)).eval();
  }
  return colours;
}

NdArray generated() {
  NdArray ramp = linspace(0, 1, 400);
  return ColourMaps.heat(sin(ramp.times(9)).times(cos(ramp.expandDims(1).times(7))));
}

void main(String[] args) throws IOException {
  NdArray picture = args.length > 0 ? ArrayFiles.read(Path.of(args[0])) : generated();
  Path out = Path.of(args.length > 1 ? args[1] : "poster.png");
  int count = args.length > 2 ? Integer.parseInt(args[2]) : 6;

  NdArray pixels = picture.astype(DType.F32).reshape(picture.shape(0) * picture.shape(1), -1);
  NdArray colours = iterate(farApart(pixels, count)).times(20).apply(c -> moved(pixels, c));
  NdArray palette = round(colours).astype(picture.dtype());
  IO.println(palette);
  ArrayFiles.write(out, palette.take(nearest(pixels, colours), 0).reshape(picture.shape()));
  IO.println("wrote " + out);
}
