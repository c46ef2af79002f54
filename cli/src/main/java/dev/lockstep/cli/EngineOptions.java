package dev.lockstep.cli;

import dev.lockstep.cluster.Simulation;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Monitors;
import dev.lockstep.engine.Settings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
      description =
          "Where arrays are computed: cpu (the default), gpu, spark:MASTER or sim:NETWORK:PROCESSORS.")
  @Nullable String engine;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "The most threads to use (default: all cores).")
  @Nullable Integer threads;

  @Option(
      names = "--layout",
      paramLabel = "NAME",
      description = "On many processors: squares, stripes or another (default: the cheapest).")
  @Nullable String layout;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      split = ",",
      description = "A setting of the engine, such as product=cannon or optimiser=off.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--report",
      paramLabel = "FILE.json",
      description = "Write the collectives that a simulated machine ran, with their counts.")
  @Nullable Path report;

  @Option(names = "--explain", description = "Show each plan once it has first run.")
  boolean explains;

  @Option(names = "--profile", description = "Show each kernel's time and GB/s at the end.")
  boolean profiles;

  EngineOptions after(EngineOptions earlier) {
    engine = engine != null ? engine : earlier.engine;
    threads = threads != null ? threads : earlier.threads;
    layout = layout != null ? layout : earlier.layout;
    report = report != null ? report : earlier.report;
    settings.addAll(0, earlier.settings);
    explains |= earlier.explains;
    profiles |= earlier.profiles;
    return this;
  }

  /** What to put after an engine's name. */
  String suffix() {
    return Stream.concat(settings.stream(), Stream.ofNullable(layout).map(name -> "layout=" + name))
        .map(setting -> "," + setting)
        .collect(Collectors.joining());
  }

  private Engine chosen() {
    if (engine == null && suffix().isEmpty() && report == null) {
      return Settings.engine();
    }
    String name = engine != null ? engine : System.getProperty("lockstep.engine", "cpu");
    name = name.matches("(?i)gpu|spark") ? name + ":" : name;
    if (!name.contains(":") && !suffix().isEmpty()) {
      throw new IllegalArgumentException(
          "--layout and --set need many processors, as with --engine sim:mesh:256");
    }
    if (report == null) {
      return Settings.find(name + suffix());
    }
    if (!name.toLowerCase(Locale.ROOT).startsWith("sim:")) {
      throw new IllegalArgumentException(
          "--report needs a simulated machine, as with --engine sim:mesh:256");
    }
    Simulation simulation = Simulation.of(name.split(":", 2)[1] + suffix());
    TextFiles.writeAtExit(report, simulation::report, spec.commandLine().getErr());
    return simulation.run(Settings::engine);
  }

  /** They become the defaults, so that a program's own threads get them too. */
  void apply() {
    PrintWriter err = spec.commandLine().getErr();
    try {
      if (threads != null) {
        Settings.setDefaultThreads(threads);
      }
      Engine chosen = chosen();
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
