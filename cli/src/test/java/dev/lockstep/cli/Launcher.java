package dev.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts the command line in a JVM of its own, as the script does. */
final class Launcher {
  static final Path ROOT = Path.of("..").toAbsolutePath();

  record Outcome(int status, String out, String err) {}

  private Launcher() {}

  static Outcome run(Path folder, boolean withVectors, String... arguments) throws Exception {
    List<String> flags =
        withVectors ? List.of("@" + ROOT.resolve("scripts/jvm.options")) : List.of();
    return outcome(
        folder,
        start(
            folder,
            flags,
            Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new)));
  }

  static Process start(Path folder, List<String> flags, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(flags);
    // These runs are too short to gain from the optimising compiler.
    command.add("-XX:TieredStopAtLevel=1");
    if (flags.isEmpty()) {
      command.add("-XX:+UseSerialGC");
    }
    command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectError(folder.resolve("err.txt").toFile())
        .start();
  }

  static Outcome outcome(Path folder, Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, Files.readString(folder.resolve("err.txt")));
  }
}
