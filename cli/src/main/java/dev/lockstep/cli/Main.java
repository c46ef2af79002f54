package dev.lockstep.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of the command line. */
@Command(
    name = "lockstep",
    description = "A data-parallel array compiler for the JVM.",
    subcommands = RunCommand.class)
public final class Main {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private Main() {}

  public static void main(String[] args) {
    int status = commandLine().execute(args);
    // On success the JVM is left to wait for any threads that the program started.
    if (status != 0) {
      System.exit(status);
    }
  }

  /** Whatever follows the program's name is passed to it untouched. */
  static CommandLine commandLine() {
    return new CommandLine(new Main()).setStopAtPositional(true).setExpandAtFiles(false);
  }
}
