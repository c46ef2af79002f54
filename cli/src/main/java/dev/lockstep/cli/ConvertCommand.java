package dev.lockstep.cli;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.Contents;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lockstep convert}. */
@Command(
    description = {
      "Write what one file holds in the format that another's extension names.",
      "No value changes, unless you ask for that or write JPEG."
    },
    footer = {
      "  lockstep convert photo.jpg photo.npy",
      "  lockstep convert --only time --only depth survey.csv survey.npz",
      "  lockstep convert --stretch field.npy field.png"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ConvertCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "IN")
  Path in;

  @Parameters(index = "1", paramLabel = "OUT")
  Path out;

  @Option(
      names = "--only",
      paramLabel = "NAME",
      description = "A column or an array to keep. Repeat it for more.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description =
          "One of ${COMPLETION-CANDIDATES}. Values are rounded to it, and must be in its range.")
  @Nullable DType type;

  @Option(
      names = "--stretch",
      description =
          "Scale the values to fill the type (default: u8), or 0 to 1 for a float. Missing ones become the least.")
  boolean stretches;

  @Override
  public Integer call() throws IOException {
    Contents contents = ArrayFiles.open(in, names.toArray(new String[0]));
    DType target = Objects.requireNonNullElse(type, DType.U8);
    if (stretches) {
      NdArray all = contents.array().eval();
      ArrayFiles.write(out, contents.map(x -> Casts.stretched(x, all, target)));
    } else if (type != null && contents.isSparse()) {
      SparseMatrix a = contents.sparse();
      ArrayFiles.write(
          out,
          SparseMatrix.ofCsr(
              a.width(), a.offsets(), a.columns(), Casts.rounded(a.values(), target)));
    } else {
      ArrayFiles.write(out, type == null ? contents : contents.map(x -> Casts.rounded(x, target)));
    }
    return ExitCode.OK;
  }
}
