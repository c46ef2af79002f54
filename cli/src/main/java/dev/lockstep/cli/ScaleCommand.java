package dev.lockstep.cli;

import dev.lockstep.cluster.Scaling;
import dev.lockstep.cluster.cost.Network;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.engine.Settings;
import dev.lockstep.io.ArrayFiles;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep scale}. */
@Command(
    description = "Predict a program's time on 1 to 65,536 processors, without running its data.",
    footer = {
      "  lockstep scale examples/Heat.java",
      "  lockstep scale --network mesh --set costs=maspar --plot life.svg life.p3l --in a=world.png"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ScaleCommand implements Callable<Integer> {
  private static final int BAR = 24;

  @Spec CommandSpec spec;

  @Option(
      names = "--network",
      paramLabel = "NAME",
      description = "ring, mesh, torus, hypercube (the default) or crossbar.")
  String network = "hypercube";

  @Option(
      names = "--up-to",
      paramLabel = "N",
      description = "The most processors (default: 65536).")
  int most = Network.MOST_NODES;

  @Option(names = "--plot", paramLabel = "FILE.svg", description = "Draw the three curves too.")
  @Nullable Path plot;

  @Mixin EngineOptions options;

  @Parameters(index = "0", paramLabel = "PROGRAM", description = "A .java or .p3l file.")
  Path program;

  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "As for run.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    Scaling scaling = new Scaling();
    PrintWriter out = spec.commandLine().getOut();
    boolean finished = follow(scaling);
    if (scaling.evaluations() == 0) {
      throw new IllegalArgumentException(program + " evaluates no arrays");
    }
    List<Scaling.Point> points = scaling.on(network + options.suffix(), most);
    out.printf(
        "%s on a %s, predicted for %,d evaluation%s%n",
        program, network, scaling.evaluations(), scaling.evaluations() == 1 ? "" : "s");
    if (!finished) {
      out.println("It was followed until it read a result that would take long to compute.");
    }
    print(points, out);
    if (plot != null) {
      Path file = plot;
      Settings.onCpu(() -> {
        ArrayFiles.writeText(file, ScalePlot.svg(points));
        return file;
      });
    }
    return ExitCode.OK;
  }

  /** What the program prints is dropped. */
  private boolean follow(Scaling scaling) throws Exception {
    CommandLine quiet =
        new CommandLine(CommandSpec.create())
            .setErr(spec.commandLine().getErr())
            .setOut(new PrintWriter(Writer.nullWriter()));
    PrintStream console = System.out;
    System.setOut(new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    try {
      return scaling.follow(() -> {
        // For the program's own threads.
        Settings.setDefault(Settings.engine());
        RunCommand.run(program, arguments, options, this::check, quiet);
        return program;
      });
    } finally {
      System.setOut(console);
    }
  }

  private void check(EngineOptions all) {
    options = all;
    try {
      if (all.engine != null) {
        List<String> parts = List.of(all.engine.split(",", 2));
        Matcher named =
            Pattern.compile("(?i)sim:([a-z]+)(?::(\\d{1,9}))?").matcher(parts.getFirst());
        if (!named.matches()) {
          throw new IllegalArgumentException(
              "scale predicts for sim:NETWORK, not for " + all.engine);
        }
        network = named.group(1);
        most = named.group(2) == null ? most : Integer.parseInt(named.group(2));
        all.settings.addAll(0, parts.subList(1, parts.size()));
      }
      if (all.report != null || all.threads != null || all.explains || all.profiles) {
        throw new IllegalArgumentException(
            "--report, --threads, --explain and --profile are for run, which computes");
      }
      if (plot != null) {
        TextFiles.requireWritable(plot);
      }
      var _ = new Scaling().on(network + all.suffix(), most);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), e.getMessage(), e);
    }
  }

  private static void print(List<Scaling.Point> points, PrintWriter out) {
    Scaling.Point best =
        Collections.min(points, Comparator.comparingDouble(Scaling.Point::seconds));
    String row = "%10s  %9s  %12s  %9s  %10s  %s%n";
    out.printf(
        row,
        "processors",
        "time",
        "with loading",
        "speed-up",
        "efficiency",
        "speed-up, on a log scale");
    for (Scaling.Point point : points) {
      double share = Math.log(2 * point.speedUp()) / Math.log(2 * best.speedUp());
      out.printf(
          row,
          String.format(Locale.ROOT, "%,d", point.processors()),
          Counts.time(point.seconds() * 1e9),
          Counts.time((point.seconds() + point.loadingSeconds()) * 1e9),
          String.format(Locale.ROOT, "%,.1f", point.speedUp()),
          String.format(Locale.ROOT, "%.1f%%", 100 * point.efficiency()),
          "#".repeat((int) Math.max(0, Math.round(BAR * share))));
    }
    out.printf(Locale.ROOT, "It is fastest on %,d.%n", best.processors());
    out.flush();
  }
}
