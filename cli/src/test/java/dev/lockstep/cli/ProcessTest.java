package dev.lockstep.cli;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs a JVM of its own: flags, standard input and signals. */
class ProcessTest {
  @TempDir Path folder;

  private String program(String statements) throws IOException {
    String source =
        "import static dev.lockstep.Lockstep.*;\nimport dev.lockstep.io.*;\nvoid main() throws Exception {";
    return Files.writeString(folder.resolve("Program.java"), source + statements + "}").toString();
  }

  private Outcome run(String flag, String... arguments) throws Exception {
    return Launcher.outcome(folder, Launcher.start(folder, List.of(flag), arguments));
  }

  @Test
  void plansAndTimesGoToStandardError() throws Exception {
    String source =
        program("for (int i = 0; i < 3; i++) IO.println(wrap(new double[1000]).plus(i).sum());");
    Outcome outcome = run("-ea", "run", "--explain", "--profile", source);
    assertThat(outcome.out()).isEqualToIgnoringWhitespace("0.0 1000.0 2000.0");
    assertThat(outcome.err())
        .containsOnlyOnce("plan ")
        .containsPattern("100% +3 .* reduce \\(sum\\) of 1000");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLongLoopShowsItsProgressOnlyOnATerminal(boolean terminal) throws Exception {
    String source =
        program(
            "iterate(ones(2)).times(4).progress(_ -> LockSupport.parkNanos(300_000_000)).apply(x -> x.plus(1)).eval();");
    String err = run("-Dlockstep.terminal=" + terminal, "run", source).err();
    assertThat(err).matches(terminal ? "(?s).*#\\] 4 of 4 turns.*\r\u001b\\[K" : "");
  }

  @Test
  void theShellHasEverythingImportedAndLiftsLambdas() throws Exception {
    Process shell =
        Launcher.start(folder, List.of("-Djava.util.prefs.userRoot=" + folder), "shell");
    try (Writer in = shell.outputWriter()) {
      in.write(
          "ArrayFiles.write(Path.of(\"a.npy\"), arange(4))\nmap(ones(3), v -> v * 7).explain()\n/exit\n");
    }
    assertThat(Launcher.outcome(folder, shell).out())
        .contains("1 kernel")
        .doesNotContain("not lifted", "Error");
    assertThat(ArrayFiles.read(folder.resolve("a.npy"))).isEqualTo(arange(4));
  }

  @Test
  void aSignalInMidWriteLeavesTheOldFileAndNoOther() throws Exception {
    Path out = Files.createDirectory(folder.resolve("out"));
    Files.writeString(out.resolve("a.csv"), "old");
    String source = program("ArrayFiles.write(Path.of(\"out/a.csv\"), rng(1).random(20_000_000));");
    Process process = Launcher.start(folder, List.of(), "run", source);
    while (out.toFile().list().length == 1 && process.isAlive()) {
      Thread.sleep(5);
    }
    process.destroy();
    assertThat(process.waitFor()).isNotZero();
    assertThat(out.toFile().list()).containsExactly("a.csv");
    assertThat(out.resolve("a.csv")).hasContent("old");
  }

  @Test
  void falseSizesAndTrueOnesAreRefusedInASmallHeap() throws Exception {
    Files.writeString(folder.resolve("false.pgm"), "P5 30000 30000 255 x");
    Files.writeString(
        folder.resolve("false.mtx"),
        "%%MatrixMarket matrix coordinate real general\n2000000000 9 0\n");
    ArrayFiles.write(folder.resolve("true.npz"), zeros(DType.U8, 50_000_000));
    assertThat(run("-Xmx32m", "info", "false.pgm", "false.mtx", "true.npz").err())
        .contains(
            "false.pgm is truncated", "false.mtx needs more memory", "true.npz needs more memory")
        .hasLineCount(3);
  }
}
