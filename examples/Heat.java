// Takes a picture's brightness for the temperature of a plate, and lets the heat spread.
//
//     ./lockstep run examples/Heat.java [IN [OUT.png [STEPS]]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

/** The share of a difference that flows to a neighbour in one step. Above 1/4 it is unstable. */
static final float RATE = 0.2f;

float warmed(Neighbours.OfFloat n) {
  float around = n.at(-1, 0) + n.at(1, 0) + n.at(0, -1) + n.at(0, 1);
  return n.at(0, 0) + RATE * (around - 4 * n.at(0, 0));
}

/** The plate's edges are held at their first temperatures. */
NdArray diffuse(NdArray plate, int steps) {
  return iterate(plate).times(steps).apply(u -> u.window(3, 3).keepEdges().mapFloat(this::warmed));
}

/** A hot ring with a bar across it, on a cold plate. */
NdArray generated() {
  NdArray x = linspace(-1, 1, 512);
  NdArray y = x.expandDims(1);
  NdArray ring = abs(hypot(x, y).minus(0.55)).lt(0.08);
  return where(ring.or(abs(y).lt(0.04).and(abs(x).lt(0.85))), 100, 0);
}

void describe(String when, NdArray plate) {
  IO.println(
      String.format(
          Locale.ROOT,
          "%-6s  coldest %.2f, mean %.2f, hottest %.2f",
          when,
          plate.min().getDouble(),
          plate.mean().getDouble(),
          plate.max().getDouble()));
}

void main(String[] args) throws IOException {
  NdArray picture = args.length > 0 ? ArrayFiles.read(Path.of(args[0])) : generated();
  Path out = Path.of(args.length > 1 ? args[1] : "heat.png");
  int steps = args.length > 2 ? Integer.parseInt(args[2]) : 400;

  NdArray before = Pictures.brightness(picture).eval();
  NdArray after = diffuse(before, steps);
  IO.println(after.explain());
  describe("before", before);
  describe("after", after);
  ArrayFiles.write(out, ColourMaps.heat(after));
  IO.println("wrote " + out);
}
