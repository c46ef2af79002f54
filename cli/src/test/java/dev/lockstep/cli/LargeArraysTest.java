package dev.lockstep.cli;

import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.NdArray;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.io.ArrayFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are larger than the heap of the JVM that works on them. */
class LargeArraysTest {
  @TempDir Path folder;

  private Outcome run(String statements) throws Exception {
    String source =
        "import static dev.lockstep.Lockstep.*; import dev.lockstep.*; import dev.lockstep.io.*;\nvoid main() throws Exception {"
            + statements
            + "}";
    Files.writeString(folder.resolve("Program.java"), source);
    return Launcher.outcome(
        folder,
        Launcher.start(
            folder, List.of("-Xmx64m", "-Djava.io.tmpdir=" + folder), "run", "Program.java"));
  }

  @Test
  void aFileStreamsThroughASmallHeap() throws Exception {
    NdArray x = rng(1).integers(0, 100, 3001, 3003).eval();
    ArrayFiles.write(folder.resolve("x.npy"), x);
    Outcome outcome =
        run(
            """
            NdArray x = ArrayFiles.read(Path.of("x.npy"));
            ArrayFiles.write(Path.of("x.npy"), x.window(3, 3).border(Border.WRAP).max().cumsum(0).minus(x.max()));
            IO.println(x.sum() + " " + bincount(x).get(7) + " " + x.plus(1).eval().get(-1, -1));
            x.flatten().sort().eval();
            """);
    assertThat(outcome.out())
        .as(outcome.err())
        .isEqualToIgnoringNewLines(x.sum() + " " + x.eq(7).sum() + " " + x.get(-1, -1).plus(1));
    assertThat(outcome.err()).contains("sort cannot stream");
    assertThat(ArrayFiles.read(folder.resolve("x.npy")))
        .isEqualTo(x.window(3, 3).border(Border.WRAP).max().cumsum(0).minus(x.max()));
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("x.npy", "Program.java", "err.txt");
  }

  @Test
  void aFileThatIsWrittenIntoIsNoticed() throws Exception {
    ArrayFiles.write(folder.resolve("x.npy"), zeros(3_000_000));
    Outcome outcome =
        run(
            """
            NdArray x = ArrayFiles.read(Path.of("x.npy"));
            Files.write(Path.of("x.npy"), new byte[100]);
            IO.println(x.sum());
            """);
    assertThat(outcome.err()).contains("x.npy has changed");
  }
}
