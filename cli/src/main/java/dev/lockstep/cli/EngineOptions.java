package dev.lockstep.cli;

import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Monitors;
import dev.lockstep.engine.Settings;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How a command computes, and what it tells of that on standard error. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class EngineOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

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

  @Option(names = "--explain", description = "Show each plan once it has first run.")
  boolean explains;

  @Option(names = "--profile", description = "Show each kernel's time and GB/s at the end.")
  boolean profiles;

  EngineOptions after(EngineOptions earlier) {
    engine = engine != null ? engine : earlier.engine;
    threads = threads != null ? threads : earlier.threads;
    explains |= earlier.explains;
    profiles |= earlier.profiles;
    return this;
  }

  /** They become the defaults, so that a program's own threads get them too. */
  void apply() {
    PrintWriter err = spec.commandLine().getErr();
    try {
      if (threads != null) {
        Settings.setDefaultThreads(threads);
      }
      Engine chosen = engine == null ? Settings.engine() : Settings.find(engine);
      Settings.setDefault(explains ? new ExplainingEngine(chosen, err) : chosen);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
    if (profiles) {
      Profile profile = new Profile();
      Monitors.profileWith(profile);
      // So that it is shown after System.exit or Ctrl-C as well.
      Runtime.getRuntime().addShutdownHook(new Thread(() -> profile.print(err)));
    }
    if (Terminal.showsErrors()) {
      Monitors.watchLoopsWith(limit -> new ProgressBar(err, "turns", limit));
    }
  }
}
