package dev.lockstep.cli;

import dev.lockstep.io.ArrayFileException;
import dev.lockstep.lift.MemoryLoader;
import dev.lockstep.p3l.P3lException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** Says on one line what went wrong, and gives the exit status. */
final class Failures {
  private Failures() {}

  /** Says which file of a stream its cause arose on. */
  static final class OnInput extends RuntimeException {
    private static final long serialVersionUID = 1;

    OnInput(Path file, Throwable cause) {
      super(file.toString(), cause);
    }
  }

  static int ofUsage(ParameterException wrong) {
    CommandLine command = wrong.getCommandLine();
    List<String> likely =
        wrong instanceof CommandLine.UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    String advice =
        likely.isEmpty()
            ? "see " + command.getCommandSpec().qualifiedName() + " --help"
            : "did you mean " + likely.getFirst() + "?";
    if (command.getParent() == null && String.valueOf(wrong.getMessage()).startsWith("Missing")) {
      command.usage(command.getErr());
    } else {
      print(command.getErr(), wrong.getMessage() + "; " + advice);
    }
    return ExitCode.USAGE;
  }

  static int report(Throwable caught, PrintWriter err, boolean showsTrace) {
    Throwable thrown = caught;
    while ((thrown instanceof InvocationTargetException
            || thrown instanceof ExceptionInInitializerError
            || thrown instanceof UncheckedIOException)
        && thrown.getCause() != null) {
      thrown = thrown.getCause();
    }
    String input = "";
    if (thrown instanceof OnInput && thrown.getCause() != null) {
      input = String.valueOf(thrown.getMessage());
      thrown = thrown.getCause();
    }
    // An error in a P3L program shows its line under it.
    String[] lines =
        thrown instanceof P3lException
            ? String.valueOf(thrown.getMessage()).split("\n", 2)
            : new String[] {describe(thrown)};
    print(err, lines[0].startsWith(input) ? lines[0] : input + ": " + lines[0]);
    Stream.of(lines).skip(1).forEach(err::println);
    err.flush();
    if (showsTrace) {
      thrown.printStackTrace(err);
      err.flush();
    }
    return ExitCode.SOFTWARE;
  }

  /** Trouble with a file is the user's to mend, and anything else in a program its author's. */
  private static String describe(Throwable thrown) {
    Optional<StackTraceElement> place =
        Stream.of(thrown.getStackTrace())
            .filter(frame -> MemoryLoader.NAME.equals(frame.getClassLoaderName()))
            .findFirst();
    return switch (thrown) {
      case NoSuchFileException e -> e.getFile() + " does not exist";
      case AccessDeniedException e -> e.getFile() + ": permission denied";
      case ArrayFileException _, FileSystemException _ ->
          String.valueOf(thrown.getMessage()).replace("-Xmx sets", "LOCKSTEP_OPTS=-Xmx... sets");
      case OutOfMemoryError _ ->
          "out of memory at %d MB; LOCKSTEP_OPTS=-Xmx... sets that limit"
              .formatted(Runtime.getRuntime().maxMemory() >> 20);
      default -> {
        String kind = thrown.getClass().getSimpleName();
        boolean speaksForItself =
            thrown.getMessage() != null
                && (thrown instanceof IOException
                    || thrown instanceof IllegalArgumentException
                    || thrown instanceof UnsupportedOperationException
                    || thrown instanceof IndexOutOfBoundsException
                    || thrown instanceof ArithmeticException);
        String what = thrown.getMessage() == null ? kind : kind + ": " + thrown.getMessage();
        yield place
            .map(frame -> frame.getFileName() + ":" + frame.getLineNumber() + ": " + what)
            .orElse(
                speaksForItself
                    ? String.valueOf(thrown.getMessage())
                    : what + "; --stack-trace shows where");
      }
    };
  }

  static void print(PrintWriter err, String problem) {
    err.println("lockstep: " + Terminal.plain(problem));
    err.flush();
  }
}
