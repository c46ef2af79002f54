// Plays Conway's Life on a torus, from the bright pixels of a picture or from a random soup.
//
//     ./lockstep run examples/Life.java [IN [OUT.png [GENERATIONS]]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;

/** The window counts the cell too: three is a birth or a survival, and four a survival only. */
NdArray next(NdArray alive) {
  NdArray count = alive.window(3, 3).border(Border.WRAP).sum();
  return count.eq(3).or(alive.and(count.eq(4)));
}

NdArray brightPixels(Path file) throws IOException {
  NdArray brightness = Pictures.brightness(ArrayFiles.read(file));
  return brightness.gt(brightness.max().div(2));
}

void main(String[] args) throws IOException {
  NdArray first =
      args.length > 0 ? brightPixels(Path.of(args[0])) : rng(1).random(512, 512).lt(0.3);
  Path out = Path.of(args.length > 1 ? args[1] : "life.png");
  int generations = args.length > 2 ? Integer.parseInt(args[2]) : 1000;

  // A loop over a large array of bools runs on packed bits, as the plan shows.
  NdArray last = iterate(first).times(generations).apply(this::next);
  IO.println(last.explain());
  ArrayFiles.write(out, last);
  IO.println(
      "%d cells were alive at first, and %d after %d generations"
          .formatted(first.sum().getLong(), last.sum().getLong(), generations));
  IO.println("wrote " + out);
}
