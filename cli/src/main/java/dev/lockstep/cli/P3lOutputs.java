package dev.lockstep.cli;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Settings;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.p3l.P3lModule.Parameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Where a module's outputs go. Every file's name is settled and checked before anything runs. */
final class P3lOutputs {
  private final List<Parameter> parameters;
  private final P3lInputs inputs;
  private final Map<String, List<Path>> files = new HashMap<>();

  P3lOutputs(List<Parameter> parameters, Map<String, String> given, P3lInputs inputs)
      throws IOException {
    this.parameters = parameters;
    this.inputs = inputs;
    if (!inputs.isStream() && given.values().stream().anyMatch(target -> target.contains("*"))) {
      throw new IllegalArgumentException("a * in an output needs a pattern among the inputs");
    }
    given.forEach((name, target) ->
        files.put(
            name, inputs.isStream() ? each(target, inputs.leader()) : List.of(Path.of(target))));
    // One input may be replaced on purpose, but a stream would be read while it is written.
    Set<String> read = new HashSet<>();
    for (int i = 0; inputs.isStream() && i < inputs.count(); i++) {
      for (Path file : inputs.files(i)) {
        read.add(identity(file));
      }
    }
    Set<String> written = new HashSet<>();
    for (Path file : files.values().stream().flatMap(List::stream).toList()) {
      if (read.contains(identity(file)) || !written.add(identity(file))) {
        throw new IllegalArgumentException(
            "%s would overwrite %s; give the outputs a folder each"
                .formatted(file, read.contains(identity(file)) ? "an input" : "another output"));
      }
      // A stream makes its folders, and fails at its first input.
      if (!inputs.isStream()) {
        ArrayFiles.requireWritable(file);
      }
    }
  }

  /** A star stands for each input's name, a folder keeps it, and a plain name has it added. */
  private static List<Path> each(String target, Glob glob) {
    if (target.endsWith("/") || (!target.contains("*") && Files.isDirectory(Path.of(target)))) {
      return glob.files().stream()
          .map(file -> Path.of(target).resolve(glob.base().relativize(file)))
          .toList();
    }
    String pattern = target.contains("*") ? target : target.replaceFirst("(\\.[^./]*)?$", "-*$1");
    return glob.stems().stream().map(stem -> Path.of(pattern.replace("*", stem))).toList();
  }

  /** The same through any link, and in any letter case, which some file systems ignore. */
  private static String identity(Path file) throws IOException {
    Path whole = file.toAbsolutePath();
    Path known = whole;
    while (!Files.exists(known)) {
      known = Objects.requireNonNull(known.getParent());
    }
    Path rest =
        known.equals(whole)
            ? Path.of("")
            : whole.subpath(known.getNameCount(), whole.getNameCount());
    return known.toRealPath().resolve(rest).normalize().toString().toLowerCase(Locale.ROOT);
  }

  /** Gives the text of those that have no file. */
  String write(int index, List<NdArray> results) throws IOException {
    Lockstep.eval(results.toArray(new NdArray[0]));
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < parameters.size(); i++) {
      NdArray result = results.get(i);
      List<Path> targets = files.get(parameters.get(i).name());
      if (targets == null) {
        text.append(inputs.isStream() ? Terminal.plain(inputs.files(index).getFirst() + ": ") : "")
            .append(parameters.get(i).name())
            .append(result.ndim() == 0 ? " = " + Terminal.exact(result) : " =\n" + result)
            .append('\n');
      } else {
        Path folder = targets.get(index).toAbsolutePath().resolveSibling("");
        if (inputs.isStream()
            && !Files.isDirectory(folder)
            && !Settings.engine().traits().isDryRun()) {
          Files.createDirectories(folder);
        }
        ArrayFiles.write(targets.get(index), result);
      }
    }
    return text.toString();
  }
}
