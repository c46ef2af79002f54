package dev.lockstep.cli;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.cli.Launcher.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lockstep.NdArray;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.io.ArrayFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of sparse and complex matrices. */
class MatrixExamplesTest {
  @TempDir Path folder;

  private String run(String example, String... arguments) throws Exception {
    String source = ROOT.resolve("examples/" + example + ".java").toString();
    Outcome outcome =
        Launcher.run(
            folder,
            true,
            Stream.concat(Stream.of(source), Stream.of(arguments)).toArray(String[]::new));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }

  /** The number after each occurrence of a word. */
  private static double[] after(String word, String out) {
    return Pattern.compile(word + " +(-?\\d[\\d.e+-]*)")
        .matcher(out)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .toArray();
  }

  @Test
  void solveConvergesOnItsOwnMeshAndPlotsTheFall() throws Exception {
    String out = run("Solve");
    assertThat(out).contains("[10000, 10000]", "conjugate gradients converged");
    assertThat(after("error in x is", out)[0]).isLessThan(1e-6);
    NdArray curve = ArrayFiles.read(folder.resolve("solve.png")).eq(array(50, 110, 220)).all(2);
    assertThat(curve.get(":, :10").nonzero().getFirst().mean().getDouble()).isLessThan(120);
    assertThat(curve.get(":, -10:").nonzero().getFirst().mean().getDouble()).isGreaterThan(360);
  }

  @Test
  void solveAdmitsABreakdown() throws Exception {
    // BiCGSTAB's first step divides by r·Ar, which is zero for a skew matrix.
    Files.writeString(
        folder.resolve("skew.mtx"),
        "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n2 1 -1\n");
    assertThat(run("Solve", "skew.mtx", "out.png")).contains("BiCGSTAB did not converge");
    assertThat(folder.resolve("out.png")).exists();
  }

  @Test
  void partitionDividesAndDrawsItsOwnRings() throws Exception {
    String out = run("Partition");
    assertThat(Arrays.stream(after("cut", out))).hasSize(3).allMatch(cut -> cut > 300 && cut < 700);
    assertThat(Arrays.stream(after("balance", out))).hasSize(3).allMatch(ratio -> ratio < 1.03);
    NdArray picture = ArrayFiles.read(folder.resolve("partition.png"));
    assertThat(picture.shape()).containsExactly(720, 3 * 720, 3);
    for (NdArray panel : picture.split(3, 1)) {
      NdArray coloured = panel.max(2).ne(panel.min(2));
      assertThat(coloured.mean().getDouble()).isGreaterThan(0.1);
      assertThat(coloured.get("340:380, 340:380").any().getBoolean()).as("the hole").isFalse();
    }
  }

  @Test
  void theAirfoilsEdgesGiveASmallerCutThanItsCoordinates() throws Exception {
    Path graph = ROOT.resolve("../shared/data/matrices/airfoil1.mtx");
    assumeTrue(Files.exists(graph), "no mesh at " + graph);
    String out =
        run("Partition", graph.toString(), graph.resolveSibling("airfoil1_coord.mtx").toString());
    double[] cuts = after("cut", out);
    assertThat(cuts[2]).isLessThan(cuts[0]).isLessThan(cuts[1]).isLessThan(700);
    assertThat(Arrays.stream(after("balance", out))).hasSize(3).allMatch(ratio -> ratio < 1.03);
  }

  @Test
  void beamformRecoversTheBearings() throws Exception {
    String out = run("Beamform");
    assertThat(after("found", out)).containsExactly(new double[] {-35, 4.5, 42}, within(0.3));
    // A source's power of 1, and a sixteenth of the noise's.
    assertThat(after("power", out)).containsExactly(new double[] {1.06, 1.06, 1.06}, within(0.1));
  }
}
