package dev.lockstep.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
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

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description =
          "Passed to the program, unless it is an option from here and no -- comes before.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    run(program, arguments, options, EngineOptions::apply, spec.commandLine());
    return ExitCode.OK;
  }

  /**
   * What follows the name of a Java program. Whatever is none of these options is for the program.
   */
  @Command(name = "lockstep run PROGRAM.java")
  private static final class Rest {
    @Mixin EngineOptions options;

    @Parameters List<String> arguments = new ArrayList<>();
  }

  /** {@code start} gets the options from both sides of the program's name. */
  static void run(
      Path program,
      List<String> arguments,
      EngineOptions earlier,
      Consumer<EngineOptions> start,
      CommandLine parent)
      throws IOException, ReflectiveOperationException {
    boolean isP3l = program.toString().toLowerCase(Locale.ROOT).endsWith(".p3l");
    if (!Files.isRegularFile(program) || !(isP3l || program.toString().endsWith(".java"))) {
      throw new IllegalArgumentException(
          program + (Files.exists(program) ? " is not a .java or .p3l file" : " does not exist"));
    }
    if (isP3l) {
      P3lCommand.run(program, arguments, later -> start.accept(later.after(earlier)), parent);
      return;
    }
    Rest rest = new Rest();
    if (arguments.isEmpty()) {
      start.accept(earlier);
    } else {
      new CommandLine(rest)
          .setExpandAtFiles(false)
          .setUnmatchedOptionsArePositionalParams(true)
          .setErr(parent.getErr())
          .parseArgs(arguments.toArray(new String[0]));
      start.accept(rest.options.after(earlier));
    }
    SourceProgram.compile(program, parent.getErr()).run(rest.arguments.toArray(new String[0]));
  }
}
