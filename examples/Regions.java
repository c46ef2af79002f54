// Counts and measures bright objects, such as coins, on an unevenly lit background.
//
//     ./lockstep run examples/Regions.java [IN [OUT.png]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

// An object has room for a square of the small side, in pixels, but not of the large one.
static final int LARGE = 65;
static final int SMALL = 9;

NdArray objects(NdArray brightness) {
  // An opening removes whatever its box does not fit into, which leaves the lighting.
  NdArray smooth = Images.gaussian(brightness, 1);
  NdArray raised = smooth.minus(Images.opening(smooth, LARGE));
  NdArray mask = raised.gt(raised.max().div(4));
  return Images.opening(Images.closing(mask, 5), SMALL);
}

/** Twelve discs, in a light so uneven that some are darker than the background elsewhere. */
NdArray generated() {
  NdArray y = arange(300).expandDims(1);
  NdArray x = arange(400);
  NdArray radius = y.floorDiv(100).times(4).plus(x.floorDiv(100)).times(2).plus(12);
  NdArray discs = hypot(y.rem(100).minus(50), x.rem(100).minus(50)).le(radius);
  return where(discs, 90, 20).plus(x.div(4)).plus(rng(1).normal(0, 8, 300, 400));
}

void main(String[] args) throws IOException {
  NdArray picture = args.length > 0 ? ArrayFiles.read(Path.of(args[0])) : generated();
  Path out = Path.of(args.length > 1 ? args[1] : "regions.png");
  NdArray labels = Images.label(objects(Pictures.brightness(picture)), Connectivity.FULL);
  Measurements found = Images.measure(labels);

  IO.println("label    area      row  column  box");
  for (int i = 0; i < found.count(); i++) {
    IO.println(
        String.format(
            Locale.ROOT,
            "%5d %7d  %7.1f %7.1f  %d:%d, %d:%d",
            i + 1,
            found.area().getLong(i),
            found.centroid().getDouble(i, 0),
            found.centroid().getDouble(i, 1),
            found.start().getLong(i, 0),
            found.stop().getLong(i, 0),
            found.start().getLong(i, 1),
            found.stop().getLong(i, 1)));
  }
  ArrayFiles.write(out, ColourMaps.labels(labels));
  IO.println("found " + found.count() + " regions, and wrote " + out);
}
