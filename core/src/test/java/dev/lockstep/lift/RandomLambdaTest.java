package dev.lockstep.lift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Lambda;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Seeded programs, compiled by javac, must mean the same lifted as they do in Java. */
class RandomLambdaTest {
  private static final int FIRST_SEED = Integer.getInteger("lambdas.seed", 0);
  private static final int PROGRAMS = Integer.getInteger("lambdas.count", 80);

  @TempDir Path folder;
  private URLClassLoader loader;

  @TestFactory
  Stream<DynamicTest> programs() throws IOException, ReflectiveOperationException {
    List<String> lambdas =
        IntStream.range(FIRST_SEED, FIRST_SEED + PROGRAMS)
            .mapToObj(RandomLambdaTest::lambda)
            .toList();
    Path source = folder.resolve("Programs.java");
    Files.writeString(
        source,
        "import dev.lockstep.Lambda; public class Programs { %s public static Object[] all = {%s}; }"
            .formatted(RandomSource.MEMBERS, String.join(",\n", lambdas)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-nowarn", "-proc:none", source.toString()))
        .isZero();
    loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
    Object[] all = (Object[]) loader.loadClass("Programs").getField("all").get(null);
    return IntStream.range(0, PROGRAMS)
        .mapToObj(i ->
            DynamicTest.dynamicTest(
                "seed " + (FIRST_SEED + i), () -> check(all[i], lambdas.get(i))));
  }

  @AfterEach
  void closeLoader() throws IOException {
    loader.close();
  }

  private static String lambda(int seed) {
    String type = RandomSource.TYPES.get(seed % 4);
    String name = Character.toUpperCase(type.charAt(0)) + type.substring(1);
    return "(Lambda.%s2) (a, b) -> {%s}"
        .formatted(name, new RandomSource(seed * 0x9E3779B97F4A7C15L, type).body());
  }

  private static void check(Object lambda, String source) {
    try {
      switch (lambda) {
        case Lambda.Int2 f -> AsJava.ints(f);
        case Lambda.Long2 f -> AsJava.longs(f);
        case Lambda.Float2 f -> AsJava.floats(f);
        default -> AsJava.doubles((Lambda.Double2) lambda);
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e + " in " + source, e);
    }
  }
}
