package dev.lockstep.cli;

import dev.lockstep.Images;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Similarity;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.ColourMaps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep match}. */
@Command(
    description = "Find where a template fits a picture best, by their brightness.",
    footer = {
      "  lockstep match scene.jpg logo.png",
      "  lockstep match --similarity squared_difference scan.tif mark.tif scores.npy"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class MatchCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "PICTURE")
  Path picture;

  @Parameters(index = "1", paramLabel = "TEMPLATE")
  Path template;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "OUT",
      description =
          "The score at each place of the template's top left corner. A PNG or JPEG gets a heat map.")
  @Nullable Path out;

  @Option(
      names = "--similarity",
      paramLabel = "KIND",
      description =
          "One of ${COMPLETION-CANDIDATES} (default: ${DEFAULT-VALUE}, which ignores brightness and contrast).")
  Similarity similarity = Similarity.COEFFICIENT;

  @Mixin EngineOptions options;

  @Override
  public Integer call() throws IOException {
    options.apply();
    if (out != null) {
      ArrayFiles.requireWritable(out);
    }
    NdArray sought = plane(template);
    boolean needsContrast =
        similarity == Similarity.COEFFICIENT || similarity == Similarity.SQUARED_COEFFICIENT;
    if (needsContrast && sought.min().eq(sought.max()).getBoolean()) {
      throw new IllegalArgumentException(
          template + " is flat, so only --similarity squared_difference can find it");
    }
    NdArray scores = Images.match(plane(picture), sought).scores(similarity).eval();
    if (Lockstep.isnan(scores).all().getBoolean()) {
      throw new IllegalArgumentException("no place has a score, since each meets a missing value");
    }
    long best =
        (similarity == Similarity.SQUARED_DIFFERENCE ? scores.nanargmin() : scores.nanargmax())
            .getLong();
    if (out != null) {
      ArrayFiles.write(out, Planes.isForViewing(out) ? ColourMaps.heat(scores) : scores);
    }
    long row = best / scores.shape(1);
    long column = best % scores.shape(1);
    spec.commandLine()
        .getOut()
        .println(
            Terminal.format(
                "row %d, column %d, score %.4g", row, column, scores.getDouble(row, column)));
    return ExitCode.OK;
  }

  private static NdArray plane(Path file) throws IOException {
    NdArray x = Planes.grey(ArrayFiles.read(file));
    if (x.ndim() != 2) {
      throw new IllegalArgumentException(
          file + " holds " + Terminal.describe(x) + ", which is not one picture");
    }
    return x;
  }
}
