package dev.lockstep.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep run}. */
@Command(
    description = "Compile and run a Java or P3L program.",
    footer = {
      "  lockstep run Peaks.java",
      "  lockstep run --threads 1 --profile examples/Smooth.java in.png out.png",
      "  lockstep run life.p3l --in a=world.png --out b=end.png",
      "  lockstep run life.p3l --help"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin EngineOptions options;

  @Parameters(index = "0", paramLabel = "PROGRAM", description = "A .java or .p3l file.")
  Path program;

  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed to the program.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    boolean isP3l = program.toString().toLowerCase(Locale.ROOT).endsWith(".p3l");
    if (!Files.isRegularFile(program) || !(isP3l || program.toString().endsWith(".java"))) {
      throw new IllegalArgumentException(
          program + (Files.exists(program) ? " is not a .java or .p3l file" : " does not exist"));
    }
    if (isP3l) {
      P3lCommand.run(program, arguments, options, spec.commandLine());
    } else {
      options.apply();
      SourceProgram.compile(program, spec.commandLine().getErr())
          .run(arguments.toArray(new String[0]));
    }
    return ExitCode.OK;
  }
}
