// Blows a fluid past a post by the lattice-Boltzmann method, and draws the vortices behind it.
//
//     ./lockstep run examples/Flow.java [OUT.png [STEPS]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

// The nine directions in which fluid moves. Read backwards, they are their opposites.
static final int[] EAST = {1, 1, 1, 0, 0, 0, -1, -1, -1};
static final int[] SOUTH = {1, 0, -1, 1, 0, -1, 1, 0, -1};

final NdArray east = array(EAST).astype(DType.F32).reshape(9, 1, 1);
final NdArray south = array(SOUTH).astype(DType.F32).reshape(9, 1, 1);
final NdArray weights = array(1f, 4, 1, 4, 16, 4, 1, 4, 1).div(36).reshape(9, 1, 1);
final NdArray post = hypot(arange(400).minus(70), arange(100).expandDims(1).minus(48)).lt(11);

NdArray speed(NdArray fluid, NdArray direction) {
  return fluid.times(direction).sum(0).div(fluid.sum(0));
}

NdArray equilibrium(NdArray density, NdArray u, NdArray v) {
  NdArray along = u.times(east).plus(v.times(south)).times(3);
  NdArray energy = square(u).plus(square(v)).times(1.5);
  return density.times(weights).times(along.plus(1).plus(square(along).div(2)).minus(energy));
}

/** The fluid settles, bounces off the post, and moves on; the channel's ends are joined. */
NdArray step(NdArray fluid) {
  NdArray settled = equilibrium(fluid.sum(0), speed(fluid, east), speed(fluid, south));
  NdArray next = where(post, fluid.flip(0), fluid.plus(settled.minus(fluid).times(1.85)));
  return stack(
      IntStream.range(0, 9)
          .mapToObj(i -> next.get("" + i).roll(SOUTH[i], 0).roll(EAST[i], 1))
          .toArray(NdArray[]::new));
}

void main(String[] args) throws IOException {
  Path out = Path.of(args.length > 0 ? args[0] : "flow.png");
  int steps = args.length > 1 ? Integer.parseInt(args[1]) : 4000;

  NdArray one = ones(DType.F32, post.shape());
  NdArray start = equilibrium(one, where(post, 0, one.times(0.1)), one.times(0));
  NdArray fluid = iterate(start).times(steps).apply(this::step);
  NdArray curl =
      Images.sobel(speed(fluid, south), 1, Border.WRAP)
          .minus(Images.sobel(speed(fluid, east), 0, Border.WRAP));
  ArrayFiles.write(out, ColourMaps.heat(where(post, 0, curl), -0.1, 0.1));
  IO.println(String.format(Locale.ROOT, "density %.4f", fluid.sum(0).mean().getDouble()));
  IO.println(String.format(Locale.ROOT, "speed %.4f", speed(fluid, east).mean().getDouble()));
  IO.println("wrote " + out);
}
