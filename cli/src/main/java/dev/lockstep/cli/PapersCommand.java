package dev.lockstep.cli;

import dev.lockstep.cli.papers.Figure;
import dev.lockstep.cli.papers.Paper;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code lockstep papers}. */
@Command(
    description =
        "Show the papers' figures as printed, as predicted and as counted on the simulator.",
    footer = {"  lockstep papers", "  lockstep papers steele saltz"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PapersCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "PAPER",
      description = "siegel, steele, maniatty, saltz or danelutto (default: all).")
  List<Paper> papers = new ArrayList<>();

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    for (Paper paper : papers.isEmpty() ? List.of(Paper.values()) : papers) {
      List<Figure> figures = paper.figures();
      int name = figures.stream().mapToInt(figure -> figure.name().length()).max().orElseThrow();
      int value =
          figures.stream()
              .flatMap(figure -> Stream.of("predicted", figure.printed(), figure.counted()))
              .mapToInt(String::length)
              .max()
              .orElseThrow();
      String row = "%-" + name + "s" + ("  %" + value + "s").repeat(3) + "  %s";
      out.println(row.formatted(paper, "printed", "predicted", "counted", "").stripTrailing());
      figures.forEach(each ->
          out.println(
              row.formatted(
                      each.name(), each.printed(), each.predicted(), each.counted(), each.remark())
                  .stripTrailing()));
      out.println();
      out.flush();
    }
    out.println(
        "A - under printed is derived from the paper; under predicted, it depends on the data.");
    out.flush();
    return ExitCode.OK;
  }
}
