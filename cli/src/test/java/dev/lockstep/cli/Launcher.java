package dev.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts {@code lockstep run} in a JVM of its own, as the script does. */
final class Launcher {
  static final Path ROOT = Path.of("..").toAbsolutePath();

  record Outcome(int status, String out, String err) {}

  private Launcher() {}

  static Outcome run(Path folder, boolean withVectors, String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    if (withVectors) {
      command.add("@" + ROOT.resolve("scripts/jvm.options"));
    }
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "run"));
    command.addAll(List.of(arguments));
    Path err = folder.resolve("err.txt");
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(err.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, Files.readString(err));
  }
}
