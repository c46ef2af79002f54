package dev.lockstep.cli;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.isfinite;
import static dev.lockstep.Lockstep.square;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.zeros;

import dev.lockstep.Bins;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Histogram;
import dev.lockstep.Images;
import dev.lockstep.Lockstep;
import dev.lockstep.Measurements;
import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.ColourMaps;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep label}. */
@Command(
    description = "Count and measure the bright regions of a picture or a volume.",
    footer = {
      "  lockstep label --min-area 50 coins.png regions.png",
      "  lockstep label --dark --threshold 90 page.jpg letters.csv"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LabelCommand implements Callable<Integer> {
  private static final int LISTED = 20;
  private static final int LEVELS = 256;

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN")
  Path in;

  @Parameters(
      index = "1..*",
      paramLabel = "OUT",
      description =
          "A PNG or JPEG gets the regions in colour, a CSV their measurements, and any other file their numbers.")
  List<Path> outs = new ArrayList<>();

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description = "Regions are above it (default: by Otsu's method).")
  @Nullable Double threshold;

  @Option(names = "--dark", description = "Take what is not above the threshold instead.")
  boolean dark;

  @Option(names = "--no-corners", description = "Pixels that touch only at a corner are apart.")
  boolean facesOnly;

  @Option(names = "--min-area", paramLabel = "PIXELS", description = "Drop smaller regions.")
  long leastArea = 1;

  @Mixin EngineOptions options;

  @Override
  public Integer call() throws IOException {
    options.apply();
    for (Path out : outs) {
      ArrayFiles.requireWritable(out);
    }
    NdArray x = Planes.grey(ArrayFiles.read(in)).astype(DType.F64);
    double level = threshold != null ? threshold : otsu(x);
    NdArray labels =
        withoutSmall(
                Images.label(
                    dark ? x.le(level) : x.gt(level),
                    facesOnly ? Connectivity.FACES : Connectivity.FULL))
            .eval();
    SequencedMap<String, NdArray> table = table(Images.measure(labels), labels.ndim());
    for (Path out : outs) {
      if (Planes.isTable(out)) {
        ArrayFiles.write(out, table);
      } else {
        ArrayFiles.write(out, Planes.isForViewing(out) ? ColourMaps.labels(labels) : labels);
      }
    }
    print(table, level, spec.commandLine().getOut());
    return ExitCode.OK;
  }

  /** The level that sets two classes of values furthest apart. */
  private static double otsu(NdArray x) {
    NdArray finite = where(isfinite(x), x, Double.NaN);
    double least = finite.nanmin().getDouble();
    double greatest = finite.nanmax().getDouble();
    if (!(least < greatest)) {
      return 0;
    }
    Histogram histogram = Lockstep.histogram(x, Bins.of(LEVELS, least, greatest));
    NdArray counts = histogram.counts().astype(DType.F64);
    NdArray below = counts.cumsum();
    NdArray moment = counts.times(arange(LEVELS)).cumsum();
    NdArray apart =
        square(moment.get(-1).times(below).minus(moment.times(below.get(-1))))
            .div(below.times(below.get(-1).minus(below)));
    return histogram.edges().getDouble(apart.get(":-1").argmax().getLong() + 1);
  }

  private NdArray withoutSmall(NdArray labels) {
    if (leastArea <= 1) {
      return labels;
    }
    NdArray kept = Images.measure(labels.eval()).area().ge(leastArea);
    return concatenate(zeros(DType.I64, 1), kept.cumsum().times(kept))
        .astype(DType.I32)
        .take(labels);
  }

  /** The centre, and the box from its first index to one past its last. */
  private static SequencedMap<String, NdArray> table(Measurements found, int rank) {
    SequencedMap<String, NdArray> table = new LinkedHashMap<>();
    table.put("label", arange(1, found.count() + 1));
    table.put("area", found.area());
    List<String> axes =
        rank <= 3
            ? List.of("page", "row", "column").subList(3 - rank, 3)
            : IntStream.range(0, rank).mapToObj(axis -> "axis" + axis).toList();
    for (int axis = 0; axis < rank; axis++) {
      table.put(axes.get(axis), found.centroid().get(":, " + axis));
    }
    for (int axis = 0; axis < rank; axis++) {
      table.put(axes.get(axis) + "_start", found.start().get(":, " + axis));
      table.put(axes.get(axis) + "_stop", found.stop().get(":, " + axis));
    }
    return table;
  }

  private void print(SequencedMap<String, NdArray> table, double level, PrintWriter out) {
    long count = table.firstEntry().getValue().size();
    out.println(
        Terminal.format(
            "%d %s %s %.6g",
            count, count == 1 ? "region" : "regions", dark ? "at or below" : "above", level));
    for (int row = -1; row < Math.min(count, LISTED) && count > 0; row++) {
      StringBuilder line = new StringBuilder();
      for (Map.Entry<String, NdArray> column : table.entrySet()) {
        NdArray values = column.getValue().eval();
        String cell =
            row < 0
                ? column.getKey()
                : Terminal.format(
                    values.dtype().isFloat() ? "%.1f" : "%.0f", values.getDouble(row));
        line.append(Terminal.format("%" + Math.max(8, column.getKey().length() + 2) + "s", cell));
      }
      out.println(line);
    }
    if (count > LISTED) {
      out.println("and " + (count - LISTED) + " more; a .csv file as OUT gets them all");
    }
  }
}
