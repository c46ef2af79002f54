package dev.lockstep.cli;

import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.cli.papers.Figure;
import dev.lockstep.cli.papers.Paper;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ClusterCommandsTest {
  @TempDir Path folder;

  private Outcome run(String... arguments) throws Exception {
    return Launcher.outcome(folder, Launcher.start(folder, List.of(), arguments));
  }

  private String smoothing() throws IOException {
    return Files.writeString(
            folder.resolve("Program.java"),
            """
            import dev.lockstep.*;
            import dev.lockstep.io.*;
            void main(String[] args) throws Exception {
              NdArray x = Lockstep.wrap(new double[1 << 20]).reshape(1024, 1024);
              IO.println(List.of(args));
              ArrayFiles.write(Path.of("out.npy"), x.window(3, 3).keepEdges().mean());
            }
            """)
        .toString();
  }

  private List<String> kinds() throws IOException {
    return Pattern.compile("\"kind\": \"(.*?)\"")
        .matcher(Files.readString(folder.resolve("r.json")))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void everyFigureIsPredictedAndCounted(Paper paper) {
    assertThat(paper.figures())
        .isNotEmpty()
        .allSatisfy(figure -> {
          assertThat(figure.counted()).as(figure.name()).isEqualTo(figure.right());
          assertThat(figure.predicted()).as(figure.name()).isIn(figure.right(), Figure.NONE);
        });
  }

  @Test
  void aReportHasJustTheProgramsCollectives() throws Exception {
    Outcome outcome =
        run(
            "run",
            "--layout",
            "squares",
            smoothing(),
            "-x",
            "--engine",
            "sim:mesh:16",
            "--report",
            "r.json",
            "--",
            "--explain");
    assertThat(outcome.out()).as(outcome.err()).isEqualToIgnoringWhitespace("[-x, --explain]");
    assertThat(kinds()).containsExactly("scatter", "stencil-gather", "gather");
    assertThat(folder.resolve("r.json"))
        .content()
        .contains("\"transfers\": 1028, \"messages\": 4, \"hops\": 4");
    assertThat(ArrayFiles.read(folder.resolve("out.npy"))).isEqualTo(zeros(1024, 1024));
  }

  @ParameterizedTest
  @CsvSource({"on, 12", "off, 35"})
  void lifeInP3lTakesDaneluttosCollectives(String optimiser, int count) throws Exception {
    String life =
        Files.readString(Path.of("../examples/life.p3l")).replace("times 1000", "times 5");
    Files.writeString(folder.resolve("life.p3l"), life);
    ArrayFiles.write(folder.resolve("a.png"), rng(1).random(40, 40).lt(0.3));
    Outcome outcome =
        run(
            "run",
            "life.p3l",
            "--in",
            "a=a.png",
            "--out",
            "b=b.png",
            "--engine",
            "sim:torus:4",
            "--set",
            "optimiser=" + optimiser,
            "--report",
            "r.json");
    assertThat(kinds()).as(outcome.err()).hasSize(count);
  }

  @Test
  void scalePredictsAndWritesOnlyItsPlot() throws Exception {
    Outcome outcome = run("scale", "--up-to", "256", "--plot", "p.svg", smoothing());
    assertThat(outcome.out())
        .as(outcome.err())
        .containsPattern(" 1 .* 1\\.0 +100\\.0%")
        .containsPattern("\n +256 ")
        .doesNotContain("[]");
    assertThat(folder.resolve("p.svg")).content().contains("efficiency");
    assertThat(folder.resolve("out.npy")).doesNotExist();
  }

  @Test
  void aLayoutWithoutAMachineIsAWrongCommand() throws Exception {
    Outcome outcome = run("run", smoothing(), "--layout", "squares");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains("need many processors");
  }
}
