package dev.lockstep.lift;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.tools.ToolProvider;
import jdk.jshell.JShell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way of running Java keeps its class files somewhere else. */
class EnvironmentsTest {
  private static final String CORE = Path.of("target/classes").toAbsolutePath().toString();

  private static final String PROGRAM =
      """
      import static dev.lockstep.Lockstep.*;
      public class Main {
        static double twice(double a) { return 2 * a; }
        public static void main(String[] args) {
          double[] table = {5, 6};
          var lifted = map(array(0.0, 1.0), a -> a > 0 ? twice(table[(int) a]) : Math.exp(a));
          var opaque = map(array(0.0, 1.0), a -> Double.parseDouble("" + table[(int) a]));
          table[1] = 0;
          System.out.print(lifted.explain().contains("not lifted") + " " + lifted + opaque);
        }
      }
      """;

  @TempDir Path folder;

  private static String java(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
  }

  @Test
  void aSourceFile() throws IOException {
    Path source = Files.writeString(folder.resolve("Main.java"), PROGRAM);
    assertThat(java("-cp", CORE, source.toString())).isEqualTo("false [ 1. 12.][5. 6.]");
  }

  @Test
  void aModuleThatOpensNothing() throws IOException {
    Path source = Files.writeString(folder.resolve("Main.java"), "package app;\n" + PROGRAM);
    Path module =
        Files.writeString(
            folder.resolve("module-info.java"), "module app { requires dev.lockstep; }");
    String out = folder.resolve("out").toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-p",
                    CORE,
                    "-d",
                    out,
                    source.toString(),
                    module.toString()))
        .isZero();
    assertThat(java("-p", CORE + java.io.File.pathSeparator + out, "-m", "app/app.Main"))
        .isEqualTo("false [ 1. 12.][5. 6.]");
  }

  @Test
  void jshellEvenAfterAMethodIsTypedAgain() {
    try (JShell shell =
        JShell.builder().executionEngine("jdi:launch(true),hostname(127.0.0.1)").build()) {
      shell.addToClasspath(CORE);
      Function<String, String> type = snippet -> shell.eval(snippet).getFirst().value();
      shell.eval("import static dev.lockstep.Lockstep.*;");
      shell.eval("double k = 3;");
      shell.eval("double f(double a) { return a * k; }");
      shell.eval("dev.lockstep.NdArray g() { return map(array(2.0), a -> f(a)); }");
      assertThat(type.apply("g().explain()")).contains("(in0 * in1)");
      assertThat(type.apply("g().getLong()")).isEqualTo("6");
      shell.eval("k = 4;");
      assertThat(type.apply("g().getLong()")).isEqualTo("8");
      shell.eval("double f(double a) { return a - k; }");
      assertThat(type.apply("g().getLong()")).isEqualTo("-2");
    }
  }
}
