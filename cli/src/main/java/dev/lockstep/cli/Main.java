package dev.lockstep.cli;

import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the command line. */
@Command(
    name = "lockstep",
    description = "A data-parallel array compiler for the JVM.",
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    sortOptions = false,
    usageHelpAutoWidth = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  lockstep info photo.jpg",
      "  lockstep convert table.csv table.npz",
      "  lockstep run --explain Program.java",
      "  lockstep label --help",
      "",
      "The exit status is 0 on success, 1 on failure, and 2 for a wrong command."
    })
public final class Main {
  private static final SequencedMap<String, Supplier<Object>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("run", RunCommand::new);
    COMMANDS.put("shell", ShellCommand::new);
    COMMANDS.put("info", InfoCommand::new);
    COMMANDS.put("convert", ConvertCommand::new);
    COMMANDS.put("smooth", SmoothCommand::new);
    COMMANDS.put("label", LabelCommand::new);
    COMMANDS.put("match", MatchCommand::new);
    COMMANDS.put("solve", SolveCommand::new);
    COMMANDS.put("scale", ScaleCommand::new);
    COMMANDS.put("papers", PapersCommand::new);
    COMMANDS.put("devices", DevicesCommand::new);
    COMMANDS.put("completion", CompletionCommand::new);
  }

  @Option(
      names = "--stack-trace",
      scope = ScopeType.INHERIT,
      description = "Show where in the code an error arose.")
  boolean showsTraces;

  private Main() {}

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", System.getProperty("java.awt.headless", "true"));
    int status = commandLine(args).execute(args);
    // On success the JVM is left to wait for any threads that a program started.
    if (status != ExitCode.OK) {
      System.exit(status);
    }
  }

  /** Describing a command takes time, so the others are left out once one is named. */
  static CommandLine commandLine(String... args) {
    Main main = new Main();
    CommandLine line = new CommandLine(main);
    String named = args.length > 0 && COMMANDS.containsKey(args[0]) ? args[0] : "completion";
    COMMANDS.forEach((name, command) -> {
      if (named.equals(name) || named.equals("completion")) {
        // What follows a program's name depends on its language.
        line.addSubcommand(
            name,
            new CommandLine(command.get())
                .setStopAtPositional(name.equals("run"))
                .setUnmatchedOptionsArePositionalParams(name.equals("scale")));
      }
    });
    return line.setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((wrong, _) -> Failures.ofUsage(wrong))
        .setExecutionExceptionHandler(
            (thrown, command, _) -> Failures.report(thrown, command.getErr(), main.showsTraces))
        .setExecutionStrategy(parsed -> {
          try {
            return new CommandLine.RunLast().execute(parsed);
          } catch (OutOfMemoryError e) {
            return Failures.report(e, line.getErr(), main.showsTraces);
          }
        });
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {
        "lockstep %s, on Java %s"
            .formatted(Objects.requireNonNullElse(version, "(unpackaged)"), Runtime.version())
      };
    }
  }
}
