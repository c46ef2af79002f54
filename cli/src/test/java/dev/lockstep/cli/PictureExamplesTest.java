package dev.lockstep.cli;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static dev.lockstep.cli.Launcher.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.ColourMaps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples that read and write pictures. */
class PictureExamplesTest {
  @TempDir Path folder;

  private Outcome attempt(String example, String... arguments) throws Exception {
    String source = ROOT.resolve("examples/" + example + ".java").toString();
    return Launcher.run(
        folder,
        true,
        Stream.concat(Stream.of(source), Stream.of(arguments)).toArray(String[]::new));
  }

  private String run(String example, String... arguments) throws Exception {
    Outcome outcome = attempt(example, arguments);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }

  private String saved(String name, NdArray picture) throws IOException {
    ArrayFiles.write(folder.resolve(name), picture.astype(DType.U8));
    return name;
  }

  private NdArray read(String name) throws IOException {
    return ArrayFiles.read(folder.resolve(name));
  }

  /** The numbers on each line that starts with the pattern. */
  private static List<double[]> numbers(String out, String start) {
    return out.lines()
        .filter(line -> line.matches(start + ".*"))
        .map(line ->
            Pattern.compile("\\d+(\\.\\d+)?")
                .matcher(line)
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group()))
                .toArray())
        .toList();
  }

  @Test
  void regionsCountsTheCoins() throws Exception {
    Path coins = ROOT.resolve("../shared/data/images/photos/coins.png");
    assumeTrue(Files.exists(coins), "no photograph at " + coins);
    String out = run("Regions", coins.toString(), "out.png");
    assertThat(out).contains("found 24 regions");
    assertThat(numbers(out, " +\\d"))
        .hasSize(24)
        .allSatisfy(coin -> {
          // A whole disc fills π/4 of its box.
          double box = (coin[5] - coin[4]) * (coin[7] - coin[6]);
          assertThat(coin[1] / box).isCloseTo(Math.PI / 4, within(0.07));
        });
    assertThat(read("out.png").times(array(65536, 256, 1)).sum(2).unique().size()).isEqualTo(25);
  }

  @Test
  void regionsMeasuresItsOwnDiscs() throws Exception {
    List<double[]> discs = numbers(run("Regions"), " +\\d");
    assertThat(discs).hasSize(12);
    NdArray picture = read("regions.png");
    for (double[] disc : discs) {
      int row = (int) disc[2] / 100;
      int column = (int) disc[3] / 100;
      assertThat(disc[2]).isCloseTo(100 * row + 50, within(0.5));
      assertThat(disc[3]).isCloseTo(100 * column + 50, within(0.5));
      assertThat(Math.sqrt(disc[1] / Math.PI)).isCloseTo(12 + 8 * row + 2 * column, within(1.5));
      assertThat(picture.get(100L * row + 50, 100L * column + 50))
          .isEqualTo(ColourMaps.labels(array((int) disc[0])).get(0));
    }
  }

  @Test
  void matchFindsAndOutlinesATemplate() throws Exception {
    NdArray image = rng(3).integers(0, 256, 60, 80, 3);
    String template = saved("template.png", image.get("17:29, 41:56"));
    assertThat(run("Match", saved("in.png", image), "out.png", template))
        .contains("best match at row 17, column 41, scoring 1.000");
    NdArray picture = read("out.png");
    NdArray frame = zeros(DType.I32, 60, 80).with("17:29, 41:56", 1).with("19:27, 43:54", 0);
    assertThat(picture.get(":, :80").eq(array(0, 255, 0)).all(2)).isEqualTo(frame.eq(1));
    assertThat(picture.get(":, 80:").sum(2).argmax().getLong()).isEqualTo((17 + 6) * 80 + 41 + 7);
  }

  @Test
  void matchFindsItsOwnPatchDespiteTheNoise() throws Exception {
    assertThat(run("Match"))
        .contains("patch at row 96, column 256", "best match at row 96, column 256, scoring 0.9");
  }

  @Test
  void heatSpreadsAsAPlainLoopDoes() throws Exception {
    NdArray image = rng(4).integers(0, 256, 30, 40);
    assertThat(run("Heat", saved("in.png", image), "out.png", "25")).doesNotContain("not lifted");
    float[][] u = image.toNested(float[][].class);
    for (int step = 0; step < 25; step++) {
      float[][] next = Arrays.stream(u).map(float[]::clone).toArray(float[][]::new);
      for (int y = 1; y < 29; y++) {
        for (int x = 1; x < 39; x++) {
          next[y][x] +=
              0.2f * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
        }
      }
      u = next;
    }
    assertThat(read("out.png")).isEqualTo(ColourMaps.heat(array(u)));
  }

  @Test
  void aGliderMovesOneCellEveryFourGenerationsAndWraps() throws Exception {
    NdArray glider = array(new int[][] {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}});
    NdArray board = zeros(DType.I32, 250, 300).with("240:243, 290:293", glider);
    assertThat(run("Life", saved("in.png", board.times(255)), "out.png", "80"))
        .contains("loop on bits", "5 cells were alive at first, and 5 after 80 generations");
    assertThat(read("out.png")).isEqualTo(board.roll(20, 0).roll(20, 1).astype(DType.U8));
  }

  @Test
  void aPosterFindsThePicturesOwnColours() throws Exception {
    NdArray plain =
        array(new int[][] {{200, 10, 10}, {10, 200, 10}, {90, 90, 250}})
            .take(arange(600).rem(3).reshape(20, 30), 0);
    NdArray noise = arange(20).rem(2).times(8).minus(4).reshape(20, 1, 1);
    run("Posterise", saved("in.png", plain.plus(noise)), "out.png", "3");
    assertThat(read("out.png")).isEqualTo(plain.astype(DType.U8));
  }

  @Test
  void aFlowKeepsItsMassAndIsSlowedByThePost() throws Exception {
    String out = run("Flow", "flow.png", "40");
    assertThat(numbers(out, "density").getFirst()[0]).isCloseTo(1, within(1e-4));
    assertThat(numbers(out, "speed").getFirst()[0]).isBetween(0.09, 0.0985);
  }

  @Test
  void theFourSpeciesCoexist() throws Exception {
    String out = run("Ecosystem");
    assertThat(out).startsWith("steady after");
    assertThat(numbers(out, "(alpha|beta|parasite|virus) "))
        .hasSize(4)
        .allSatisfy(density -> assertThat(density[0]).isBetween(0.1, 0.6));
    // The green curve ends at the height of alpha's printed density.
    NdArray green = read("ecosystem.png").get(":, -20:").eq(array(40, 160, 70)).all(2);
    assertThat(1 - green.nonzero().getFirst().mean().getDouble() / 512)
        .isCloseTo(numbers(out, "alpha").getFirst()[0], within(0.02));
  }

  @Test
  void theVirusDiesOutWithoutItsCarrier() throws Exception {
    NdArray infectedAlphas = zeros(48, 48).plus(3);
    String out = run("Ecosystem", saved("in.png", infectedAlphas), "out.png");
    assertThat(numbers(out, "(beta|parasite|virus) "))
        .hasSize(3)
        .allSatisfy(density -> assertThat(density[0]).isZero());
    // Deaths balance seedlings where 0.03 = 0.4 times the empty share.
    assertThat(numbers(out, "alpha").getFirst()[0]).isCloseTo(1 - 0.03 / 0.4, within(0.01));
  }

  @Test
  void aFieldOfUnknownStatesIsRefused() throws Exception {
    Outcome outcome = attempt("Ecosystem", saved("in.png", zeros(4, 4).plus(9)));
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).contains("in.png must hold a grid of whole numbers from 0 to 8");
  }
}
