package dev.lockstep.cli;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import jdk.jshell.tool.JavaShellToolBuilder;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code lockstep shell}. */
@Command(
    description = "Start JShell with Lockstep imported.",
    footer = {
      "  lockstep shell",
      "  jshell> var x = ArrayFiles.read(Path.of(\"table.csv\"))",
      "  jshell> x.nanmean(0)",
      "  jshell> /exit"
    })
final class ShellCommand implements Callable<Integer> {
  private static final String START =
      """
      import module java.base;
      import dev.lockstep.*;
      import dev.lockstep.io.*;
      import dev.lockstep.p3l.*;
      import dev.lockstep.skeleton.*;
      import dev.lockstep.sparse.*;
      import static dev.lockstep.Lockstep.*;
      """;

  @Parameters(paramLabel = "SCRIPT", description = "Files of snippets to run first.")
  List<Path> scripts = new ArrayList<>();

  /** Snippets run in a second JVM, as JShell would add checks to this one's that stop lifting. */
  @Override
  public Integer call() throws Exception {
    Path start = Files.writeString(Files.createTempFile("lockstep", ".jsh"), START);
    start.toFile().deleteOnExit();
    // It would announce the folder that it makes for the history.
    LogManager.getLogManager().reset();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--class-path",
                System.getProperty("java.class.path"),
                "--startup",
                start.toString()));
    for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      arguments.add("-R" + flag);
    }
    scripts.forEach(script -> arguments.add(script.toAbsolutePath().toString()));
    return JavaShellToolBuilder.builder().start(arguments.toArray(new String[0]));
  }
}
