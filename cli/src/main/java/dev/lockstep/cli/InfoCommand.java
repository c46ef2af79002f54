package dev.lockstep.cli;

import static dev.lockstep.Lockstep.isnan;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.io.ArrayFileException;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.Contents;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** {@code lockstep info}. */
@Command(
    description = "Show the type, shape, range and missing values of what files hold.",
    footer = {"  lockstep info photo.jpg", "  lockstep info *.npy table.csv"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InfoCommand implements Callable<Integer> {
  private static final int MOST_LISTED = 200;

  @Spec CommandSpec spec;
  @ParentCommand Main main;

  @Parameters(arity = "1..*", paramLabel = "FILE")
  List<Path> files;

  @Override
  public Integer call() throws IOException {
    int status = ExitCode.OK;
    for (Path file : files) {
      try {
        show(file, ArrayFiles.open(file), spec.commandLine().getOut());
      } catch (IOException e) {
        if (files.size() == 1) {
          throw e;
        }
        status = Failures.report(e, spec.commandLine().getErr(), main.showsTraces);
      }
    }
    return status;
  }

  private static void show(Path file, Contents contents, PrintWriter out) throws IOException {
    out.println(Terminal.plain(file + ": " + contents.format()));
    List<String> names = contents.names();
    if (names.isEmpty()) {
      out.println("  " + describe(contents));
    }
    List<String> listed = names.subList(0, Math.min(names.size(), MOST_LISTED));
    int width = listed.stream().mapToInt(String::length).filter(n -> n <= 40).max().orElse(1);
    for (String name : listed) {
      String description;
      try {
        description = describe(contents.get(name));
      } catch (ArrayFileException e) {
        // Without the file's name and the advice.
        description =
            String.valueOf(e.getMessage())
                .substring(file.toString().length() + 1)
                .replaceFirst("; mend .*", "");
      }
      out.println(
          Terminal.plain(
              Terminal.format("  %-" + Math.max(1, width) + "s  %s", name, description)));
    }
    if (names.size() > listed.size()) {
      out.println("  and " + (names.size() - listed.size()) + " more");
    }
  }

  private static String describe(Contents contents) throws IOException {
    if (contents.isSparse() && contents.isComplex()) {
      ComplexSparse matrix = contents.complexSparse();
      return "complex; real part: %s; imaginary part: %s"
          .formatted(describe(matrix.re()), describe(matrix.im()));
    }
    if (contents.isComplex()) {
      Complex array = contents.complex();
      return "complex %s; real part: %s; imaginary part: %s"
          .formatted(Terminal.describe(array.re()), values(array.re()), values(array.im()));
    }
    return contents.isSparse()
        ? describe(contents.sparse())
        : Terminal.describe(contents.array()) + ", " + values(contents.array());
  }

  private static String describe(SparseMatrix matrix) {
    return matrix + ", " + values(matrix.values());
  }

  private static String values(NdArray x) {
    if (x.size() == 0) {
      return "empty";
    }
    // One plan then serves all the columns of a table.
    NdArray least = x.eval().nanmin();
    NdArray greatest = x.nanmax();
    long missing = 0;
    if (x.dtype().isFloat()) {
      NdArray count = isnan(x).sum();
      Lockstep.eval(least, greatest, count);
      missing = count.getLong();
    }
    Lockstep.eval(least, greatest);
    return missing == x.size()
        ? "all missing"
        : "%s to %s, %s missing"
            .formatted(
                Terminal.exact(least), Terminal.exact(greatest), missing == 0 ? "none" : missing);
  }
}
