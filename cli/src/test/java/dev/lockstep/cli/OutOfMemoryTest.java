package dev.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.cli.Launcher.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutOfMemoryTest {
  @TempDir Path folder;

  @Test
  void theEngineWorksAfterAPlanRanOutOfMemory() throws Exception {
    Files.writeString(
        folder.resolve("Program.java"),
        """
        import static dev.lockstep.Lockstep.*;
        import dev.lockstep.*;
        long checksum(NdArray x) {
          NdArray sorted = x.flip().sort();
          return sorted.argsort().plus(sorted.cumsum()).max().getLong();
        }
        void main() {
          NdArray x = arange(1_000_000).eval();
          IO.println(checksum(x));
          // Each round leaves more room, so the plan fails at a later place.
          List<byte[]> ballast = new ArrayList<>();
          try {
            while (true) {
              ballast.add(new byte[2 << 20]);
            }
          } catch (OutOfMemoryError full) {
            ballast.removeLast();
          }
          int failures = 0;
          while (true) {
            try {
              IO.println(checksum(x));
              break;
            } catch (OutOfMemoryError expected) {
              failures++;
              ballast.removeLast();
            }
          }
          IO.println(failures > 2);
        }
        """);
    Outcome outcome =
        Launcher.outcome(
            folder, Launcher.start(folder, List.of("-Xmx200m"), "run", "Program.java"));
    assertThat(outcome.out().lines())
        .as(outcome.err())
        .containsExactly("500000499999", "500000499999", "true");
  }
}
