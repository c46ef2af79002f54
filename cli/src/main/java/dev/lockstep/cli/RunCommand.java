package dev.lockstep.cli;

import dev.lockstep.Lockstep;
import dev.lockstep.io.ArrayFileException;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep run}. */
@Command(
    name = "run",
    description = "Compile and run a Java source file, with Lockstep on its class path.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description = "Where arrays are computed (default: cpu).")
  @Nullable String engine;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The most threads to use (default: all cores).")
  @Nullable Integer threads;

  @Parameters(index = "0", paramLabel = "PROGRAM", description = "A .java file.")
  Path program;

  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed to the program.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    PrintWriter err = spec.commandLine().getErr();
    SourceProgram compiled;
    try {
      applySettings();
      if (!Files.isRegularFile(program) || !program.toString().endsWith(".java")) {
        throw new IllegalArgumentException(
            program + (Files.exists(program) ? " is not a .java file" : " does not exist"));
      }
      compiled = SourceProgram.compile(program, err);
    } catch (IllegalArgumentException e) {
      err.println("lockstep: " + e.getMessage());
      return ExitCode.USAGE;
    }
    try {
      compiled.run(arguments.toArray(new String[0]));
      return ExitCode.OK;
    } catch (InvocationTargetException e) {
      report(e.getTargetException(), err);
      return ExitCode.SOFTWARE;
    }
  }

  /**
   * Each is tried once, and then made the default, so that the program's own threads get it too.
   */
  private void applySettings() {
    if (engine != null) {
      System.setProperty("lockstep.engine", Lockstep.withEngine(engine, engine::toString));
    }
    if (threads != null) {
      System.setProperty("lockstep.threads", Lockstep.withThreads(threads, threads::toString));
    }
  }

  /** Trouble with a file is the user's to mend, and anything else the programmer's. */
  private static void report(Throwable thrown, PrintWriter err) {
    switch (thrown) {
      case NoSuchFileException e -> err.println("lockstep: " + e.getFile() + " does not exist");
      case AccessDeniedException e ->
          err.println("lockstep: " + e.getFile() + ": permission denied");
      case ArrayFileException e -> err.println("lockstep: " + e.getMessage());
      default -> {
        StackTraceElement[] trace = thrown.getStackTrace();
        int end = trace.length;
        while (end > 0 && !SourceProgram.LOADER_NAME.equals(trace[end - 1].getClassLoaderName())) {
          end--;
        }
        thrown.setStackTrace(end == 0 ? trace : Arrays.copyOf(trace, end));
        thrown.printStackTrace(err);
      }
    }
    err.flush();
  }
}
