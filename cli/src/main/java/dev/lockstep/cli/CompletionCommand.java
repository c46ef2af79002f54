package dev.lockstep.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code lockstep completion}. */
@Command(
    description = "Print a script that completes commands and options in bash and zsh.",
    footer = "  source <(lockstep completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompletionCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine().getOut().println(AutoComplete.bash("lockstep", spec.root().commandLine()));
  }
}
