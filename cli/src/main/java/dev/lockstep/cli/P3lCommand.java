package dev.lockstep.cli;

import dev.lockstep.NdArray;
import dev.lockstep.p3l.P3lModule;
import dev.lockstep.p3l.P3lModule.Parameter;
import dev.lockstep.p3l.P3lProgram;
import dev.lockstep.skeleton.Report;
import dev.lockstep.skeleton.StageException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What follows the name of a P3L program in {@code lockstep run}. */
@Command(
    name = "lockstep run PROGRAM.p3l",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  lockstep run life.p3l --in a=world.png --out b=end.png",
      "  lockstep run edges.p3l --in 'a=photos/*.jpg' --in k=3 --out 'b=edges/*.png'"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class P3lCommand {
  @Spec CommandSpec spec;

  @Option(
      names = "--in",
      paramLabel = "NAME=VALUE",
      description = "A scalar's value, an array's file, or a pattern that makes a stream of files.")
  List<String> ins = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "NAME=FILE",
      description = "Where an output goes, with * for each input's name. Others are printed.")
  List<String> outs = new ArrayList<>();

  @Option(
      names = "--main",
      paramLabel = "NAME",
      description = "The module to run (default: the last).")
  @Nullable String main;

  @Mixin EngineOptions options;

  static void run(
      Path file, List<String> arguments, Consumer<EngineOptions> start, CommandLine parent)
      throws IOException {
    P3lCommand command = new P3lCommand();
    CommandLine line =
        new CommandLine(command)
            .setExpandAtFiles(false)
            .setOut(parent.getOut())
            .setErr(parent.getErr());
    if (!CommandLine.printHelpIfRequested(line.parseArgs(arguments.toArray(new String[0])))) {
      start.accept(command.options);
      P3lProgram program = P3lProgram.load(file, cache());
      command.run(command.main == null ? program.main() : program.module(command.main));
    }
  }

  private static Path cache() {
    String shared = System.getenv("XDG_CACHE_HOME");
    Path caches =
        shared == null || shared.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".cache")
            : Path.of(shared);
    return caches.resolve("lockstep");
  }

  private void run(P3lModule module) throws IOException {
    Map<String, String> given = byName(ins, module.inputs(), "input");
    for (Parameter input : module.inputs()) {
      if (!given.containsKey(input.name())) {
        throw new ParameterException(
            spec.commandLine(),
            "%s needs --in %s=..., for %s".formatted(module.name(), input.name(), input.text()));
      }
    }
    P3lInputs inputs = new P3lInputs(module.inputs(), given);
    P3lOutputs outputs =
        new P3lOutputs(module.outputs(), byName(outs, module.outputs(), "output"), inputs);
    PrintWriter out = spec.commandLine().getOut();
    if (!inputs.isStream()) {
      out.print(outputs.write(0, module.apply(inputs.read(0).toArray(new NdArray[0]))));
      out.flush();
      return;
    }
    PrintWriter err = spec.commandLine().getErr();
    Report report;
    try (ProgressBar bar =
        new ProgressBar(
            Terminal.showsErrors() ? err : new PrintWriter(Writer.nullWriter()),
            "inputs",
            inputs.count())) {
      AtomicLong done = new AtomicLong();
      report =
          module
              .skeleton(inputs::read, outputs::write)
              .run(
                  IntStream.range(0, inputs.count()).boxed(),
                  text -> {
                    if (!text.isEmpty()) {
                      bar.clear();
                      out.print(text);
                      out.flush();
                    }
                    bar.turned(done.incrementAndGet());
                  });
    } catch (StageException e) {
      throw new Failures.OnInput(
          inputs.files((int) e.index()).getFirst(), Objects.requireNonNull(e.getCause()));
    }
    if (options.explains || options.profiles) {
      err.println(report.explain());
      err.flush();
    }
  }

  private Map<String, String> byName(List<String> pairs, List<Parameter> known, String kind) {
    Map<String, String> values = new HashMap<>();
    for (String pair : pairs) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2
          || parts[1].isEmpty()
          || known.stream().noneMatch(each -> each.name().equals(parts[0]))
          || values.put(parts[0], parts[1]) != null) {
        throw new ParameterException(
            spec.commandLine(),
            "%s is not NAME=VALUE for one %s among %s, each given once"
                .formatted(
                    pair,
                    kind,
                    known.stream().map(Parameter::text).collect(Collectors.joining(", "))));
      }
    }
    return values;
  }
}
