package dev.lockstep.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep run}. */
@Command(
    description = "Compile and run a Java source file, with Lockstep on its class path.",
    footer = {
      "  lockstep run Peaks.java",
      "  lockstep run --threads 1 --profile examples/Smooth.java in.png out.png"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin EngineOptions options;

  @Parameters(index = "0", paramLabel = "PROGRAM", description = "A .java file.")
  Path program;

  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed to the program.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    options.apply();
    if (!Files.isRegularFile(program) || !program.toString().endsWith(".java")) {
      throw new IllegalArgumentException(
          program + (Files.exists(program) ? " is not a .java file" : " does not exist"));
    }
    SourceProgram.compile(program, spec.commandLine().getErr())
        .run(arguments.toArray(new String[0]));
    return ExitCode.OK;
  }
}
