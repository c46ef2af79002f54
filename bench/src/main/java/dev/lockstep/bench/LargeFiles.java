package dev.lockstep.bench;

import static dev.lockstep.Lockstep.histogram;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.sqrt;

import dev.lockstep.Bins;
import dev.lockstep.Border;
import dev.lockstep.Combiner;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Scan;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.UnaryOperator;

/** Times work on a file that is larger than the heap, beside copying that file. */
public final class LargeFiles {
  private LargeFiles() {}

  /** The arguments are a folder for the files, and their size in GB. */
  public static void main(String[] args) throws IOException {
    Path in = Path.of(args[0], "in.npy");
    Path out = Path.of(args[0], "out.npy");
    long side = (long) Math.sqrt(Double.parseDouble(args[1]) * 1e9 / Float.BYTES);
    ArrayFiles.write(in, rng(1).random(side, side).astype(DType.F32));
    SequencedMap<String, UnaryOperator<NdArray>> work = new LinkedHashMap<>();
    work.put("elementwise", x -> sqrt(x).times(2).plus(x));
    work.put("sum", NdArray::sum);
    work.put("column variances", x -> x.var(0));
    work.put("standardised", x -> x.minus(x.mean()).div(x.std()));
    work.put("running sum", x -> x.cumsum());
    work.put("running maximum of columns", x -> x.scan(Combiner.MAX, Scan.along(0)));
    work.put("histogram", x -> histogram(x, Bins.of(100, 0, 1)).counts());
    work.put("5x5 mean", x -> x.window(5, 5).border(Border.NEAREST).mean());
    work.put("25x25 maximum", x -> x.window(25, 25).border(Border.NEAREST).max());
    work.put("a heat step", x -> x.plus(Images.laplace(x).times(0.2)));
    work.put(
        "8 heat steps", x -> iterate(x).times(8).apply(u -> u.plus(Images.laplace(u).times(0.2))));
    IO.println(
        "f32 [%d, %d], in a heap of %d MB"
            .formatted(side, side, Runtime.getRuntime().maxMemory() >> 20));
    IO.println("| Work | Seconds | Copy | Copy's time over ours |\n|---|--:|--:|--:|");
    for (Map.Entry<String, UnaryOperator<NdArray>> each : work.entrySet()) {
      if (args.length > 2 && !each.getKey().contains(args[2])) {
        continue;
      }
      long start = System.nanoTime();
      Files.copy(in, out);
      double copy = (double) (System.nanoTime() - start) / 1e9;
      Files.delete(out);
      start = System.nanoTime();
      ArrayFiles.write(out, each.getValue().apply(ArrayFiles.read(in)));
      double own = (double) (System.nanoTime() - start) / 1e9;
      Files.delete(out);
      IO.println(
          String.format(
              Locale.ROOT, "| %s | %.2f | %.2f | %.2f |", each.getKey(), own, copy, copy / own));
    }
  }
}
