package dev.lockstep.cli;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.cli.Launcher.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.gpu.Gpu;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the command in a JVM of its own, as the launcher does. */
class RunCommandTest {
  private static final String SMOOTH = ROOT.resolve("examples/Smooth.java").toString();
  private static final String IMPORTS =
      """
      import static dev.lockstep.Lockstep.*;
      import dev.lockstep.*;
      import dev.lockstep.io.*; import static dev.lockstep.skeleton.Skeleton.*;
      import dev.lockstep.p3l.*; import dev.lockstep.skeleton.*; import dev.lockstep.sparse.*;
      """;

  @TempDir Path folder;

  private Outcome run(boolean withVectors, String... arguments) throws Exception {
    return Launcher.run(folder, withVectors, arguments);
  }

  private String program(String source) throws IOException {
    return Files.writeString(folder.resolve("Program.java"), IMPORTS + source).toString();
  }

  private void assertSmoothsExactly(Path input, boolean withVectors) throws Exception {
    Outcome outcome = run(withVectors, SMOOTH, input.toString(), "out.png");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .contains(
            " in 1 stage",
            "ms at first",
            withVectors ? "lanes of 16 bits" : "without --add-modules");
    int[][] image = ArrayFiles.read(input).toNested(int[][].class);
    int[][] expected = new int[image.length][image[0].length];
    for (int y = 0; y < image.length; y++) {
      for (int x = 0; x < image[0].length; x++) {
        int sum = 0;
        for (int tap = 0; tap < 9; tap++) {
          sum +=
              image[Math.clamp(y + tap / 3 - 1L, 0, image.length - 1)][
                  Math.clamp(x + tap % 3 - 1L, 0, image[0].length - 1)];
        }
        expected[y][x] = (int) Math.round(sum / 9.0);
      }
    }
    assertThat(ArrayFiles.read(folder.resolve("out.png")).equals(array(expected).astype(DType.U8)))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void smoothWritesTheRoundedMeanWithAndWithoutTheVectorModule(boolean withVectors)
      throws Exception {
    Path input = folder.resolve("in.png");
    ArrayFiles.write(input, rng(1).integers(0, 256, 611, 733).astype(DType.U8));
    assertSmoothsExactly(input, withVectors);
  }

  @Test
  void andForARealPhotograph() throws Exception {
    Path camera = ROOT.resolve("../shared/data/images/photos/camera.png");
    assumeTrue(Files.exists(camera), "no photograph at " + camera);
    assertSmoothsExactly(camera, true);
  }

  @Test
  void optionsAfterTheProgramAreItsOwnAndOtherFilesAreFound() throws Exception {
    Files.writeString(
        folder.resolve("Helper.java"),
        "class Helper { static String name() { return \"helped\"; } }");
    String source =
        "class Program { public static void main(String[] a) { IO.println(Helper.name() + java.util.List.of(a) + ones(9).explain()); } }";
    assertThat(
            run(true, "--threads", "5", "--engine", "cpu", program(source), "--help", "@x").out())
        .startsWith("helped[--help, @x]")
        .contains("cpu with 5 threads");
  }

  @Test
  void troubleIsNamedOnStandardErrorWithAFailingStatus() throws Exception {
    Map<List<String>, String> cases =
        Map.of(
            List.of("Missing.java"), "Missing.java does not exist",
            List.of("--engine", "warp", SMOOTH), "no engine is named 'warp'",
            List.of(SMOOTH, "missing.png"), "lockstep: missing.png does not exist",
            List.of(program("void main() { ones(2).plus(ones(3)); }")),
                "lockstep: Program.java:5: IllegalArgumentException: plus",
            List.of(
                    Files.writeString(folder.resolve("Bad.java"), "void main() { nonsense }")
                        .toString()),
                "Bad.java:1: error");
    for (var each : cases.entrySet()) {
      Outcome outcome = run(false, each.getKey().toArray(String[]::new));
      assertThat(outcome.status()).isNotZero();
      assertThat(outcome.out()).isEmpty();
      assertThat(outcome.err()).contains(each.getValue()).doesNotContain("picocli");
    }
  }

  @Test
  void mandelbrotIsLiftedAndDrawn() throws Exception {
    Outcome outcome = run(true, ROOT.resolve("examples/Mandelbrot.java").toString());
    assertThat(outcome.out()).as(outcome.err()).contains("loop<").doesNotContain("not lifted");
    NdArray brightness = ArrayFiles.read(folder.resolve("mandelbrot.png")).sum(2);
    // The set's area is about 1.51, in a frame of 3.2 by 2.4.
    assertThat(brightness.eq(0).mean().getDouble() * 3.2 * 2.4).isBetween(1.50, 1.53);
  }

  @Test
  void theCheckbookBalances() throws Exception {
    Outcome outcome = run(true, ROOT.resolve("examples/Checkbook.java").toString());
    assertThat(outcome.out().replaceAll(" +", " "))
        .as(outcome.err())
        .contains(
            "[1500 800 550 2050 -50 1450 750 670 625]",
            "[ 550 -600 675]",
            "overdrawn at [4]",
            "630.06]");
  }

  @Test
  void branchAndBoundAgreesWithDynamicProgramming() throws Exception {
    Outcome outcome = run(true, ROOT.resolve("examples/Knapsack.java").toString());
    List<int[]> lines =
        outcome
            .out()
            .lines()
            .map(line ->
                Pattern.compile("\\d+")
                    .matcher(line)
                    .results()
                    .mapToInt(number -> Integer.parseInt(number.group()))
                    .toArray())
            .toList();
    assertThat(lines).as(outcome.err()).hasSize(4);
    int[] best = new int[lines.get(3)[2] + 1];
    for (int item = 0; item < lines.get(0).length; item++) {
      for (int room = best.length - 1, weight = lines.get(0)[item]; room >= weight; room--) {
        best[room] = Math.max(best[room], best[room - weight] + lines.get(1)[item]);
      }
    }
    assertThat(lines.get(3)[0]).isEqualTo(best[best.length - 1]);
    assertThat(lines.get(3)[1]).isLessThan(best.length);
  }

  @Test
  void p3lGivesTheSameResultOnTheGpuEngine() throws Exception {
    assumeFalse(Gpu.devices().isEmpty(), "no OpenCL device is installed");
    ArrayFiles.write(folder.resolve("a.npy"), rng(1).integers(0, 256, 20, 30).astype(DType.U8));
    String source = ROOT.resolve("examples/smooth.p3l").toString();
    for (String engine : new String[] {"cpu", "gpu"}) {
      Outcome outcome =
          run(
              true,
              source,
              "--engine",
              engine,
              "--explain",
              "--in",
              "a=a.npy",
              "--out",
              "b=" + engine + ".npy");
      assertThat(outcome.err()).contains(", on " + engine);
    }
    assertThat(ArrayFiles.read(folder.resolve("gpu.npy")))
        .isEqualTo(ArrayFiles.read(folder.resolve("cpu.npy")));
  }

  /** The README's sample is a whole program; those of any other page are statements of one. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/guide.md",
        "docs/lambdas.md",
        "docs/blocks.md",
        "docs/grids.md",
        "docs/algebra.md",
        "docs/cluster.md",
        "docs/files.md",
        "docs/large.md",
        "docs/gpu.md",
        "docs/skeletons.md"
      })
  void theManualsSamplesRun(String page) throws Exception {
    assumeFalse(
        page.equals("docs/gpu.md") && Gpu.devices().isEmpty(), "no OpenCL device is installed");
    ArrayFiles.write(folder.resolve("plate.npy"), rng(1).random(20, 30));
    ArrayFiles.write(folder.resolve("photo.png"), rng(1).integers(0, 256, 20, 30).astype(DType.U8));
    Files.copy(ROOT.resolve("examples/smooth.p3l"), folder.resolve("smooth.p3l"));
    Files.writeString(folder.resolve("survey.csv"), "site,time,depth\nnorth,1,2.5\nsouth,2,\n");
    Outcome outcome =
        run(
            true,
            page.equals("README.md")
                ? Files.writeString(folder.resolve("Readme.java"), samples(page)).toString()
                : program("void main() throws IOException {\n" + samples(page) + "}"));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("kernel").doesNotContain("not lifted");
  }

  private static String samples(String page) throws IOException {
    return Pattern.compile("(?s)(?<=```java\n).*?(?=```)")
        .matcher(Files.readString(ROOT.resolve(page)))
        .results()
        .map(MatchResult::group)
        .reduce("", String::concat);
  }
}
