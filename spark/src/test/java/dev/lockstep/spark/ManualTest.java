package dev.lockstep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
  /** It names files on a cluster, so it is not run. */
  @Test
  void theSampleCompiles(@TempDir Path folder) throws IOException {
    String sample = Files.readString(Path.of("../docs/spark.md")).split("```(java)?", -1)[1];
    Path source =
        Files.writeString(
            folder.resolve("Sample.java"),
            """
            import static dev.lockstep.Lockstep.*;
            import dev.lockstep.*;
            import dev.lockstep.spark.*;
            import org.apache.spark.sql.*;
            class Sample { void run(SparkSession session) throws Exception { %s } }
            """
                .formatted(sample));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
  }
}
