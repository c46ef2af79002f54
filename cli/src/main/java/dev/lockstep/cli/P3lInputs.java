package dev.lockstep.cli;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Settings;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.p3l.P3lModule.Parameter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** A module's inputs, from the command line. Patterns go in step, and the rest is read once. */
final class P3lInputs {
  private final List<Parameter> parameters;
  private final Map<String, NdArray> fixed = new HashMap<>();
  private final List<Path> fixedFiles = new ArrayList<>();
  private final SequencedMap<String, Glob> globs = new LinkedHashMap<>();

  P3lInputs(List<Parameter> parameters, Map<String, String> given) throws IOException {
    this.parameters = parameters;
    for (Parameter parameter : parameters) {
      String text = Objects.requireNonNull(given.get(parameter.name()));
      if (parameter.rank() == 0) {
        fixed.put(parameter.name(), scalar(parameter, text.strip()));
      } else if (Glob.isPattern(text)) {
        globs.put(parameter.name(), Glob.of(text));
      } else {
        fixed.put(parameter.name(), array(parameter, Path.of(text)));
        fixedFiles.add(Path.of(text));
      }
    }
    List<Integer> counts = globs.values().stream().map(glob -> glob.files().size()).toList();
    if (counts.stream().distinct().count() > 1) {
      throw new IllegalArgumentException(
          "the patterns for %s match %s files, and must match equally many"
              .formatted(globs.keySet(), counts));
    }
  }

  boolean isStream() {
    return !globs.isEmpty();
  }

  /** The pattern that names the outputs. */
  Glob leader() {
    return globs.firstEntry().getValue();
  }

  int count() {
    return isStream() ? leader().files().size() : 1;
  }

  List<Path> files(int index) {
    return Stream.concat(
            globs.values().stream().map(glob -> glob.files().get(index)), fixedFiles.stream())
        .toList();
  }

  List<NdArray> read(int index) throws IOException {
    List<NdArray> arrays = new ArrayList<>();
    for (Parameter parameter : parameters) {
      Glob glob = globs.get(parameter.name());
      arrays.add(
          glob == null
              ? Objects.requireNonNull(fixed.get(parameter.name()))
              : array(parameter, glob.files().get(index)));
    }
    return arrays;
  }

  private static NdArray scalar(Parameter parameter, String text) {
    try {
      return switch (parameter.type()) {
        case BOOL ->
            Lockstep.full(
                DType.I64,
                List.of("false", "true").contains(text.toLowerCase(Locale.ROOT))
                    ? (Boolean.parseBoolean(text) ? 1 : 0)
                    : Long.parseLong(text));
        case F32 -> Lockstep.full(DType.F32, Float.parseFloat(text));
        case F64 -> Lockstep.full(DType.F64, Double.parseDouble(text));
        default -> Lockstep.full(DType.I64, Long.parseLong(text));
      };
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "'%s' is no value for %s".formatted(text, parameter.text()), e);
    }
  }

  /** Files give a few shapes that hold just what was declared, with an axis more or less. */
  private static NdArray array(Parameter parameter, Path file) throws IOException {
    return Settings.onCpu(() -> asDeclared(parameter, ArrayFiles.read(file)).eval());
  }

  private static NdArray asDeclared(Parameter parameter, NdArray given) {
    NdArray x = given;
    if (parameter.rank() == 1 && x.ndim() == 2 && Math.min(x.shape(0), x.shape(1)) == 1) {
      x = x.flatten();
    } else if (parameter.rank() == 3 && x.ndim() == 2) {
      x = x.expandDims(2);
    } else if (parameter.rank() == 2 && x.ndim() == 3 && Planes.isColour(x) && isGrey(x)) {
      x = x.get(":, :, 0");
    }
    return parameter.type() == DType.BOOL ? x.astype(DType.BOOL) : x;
  }

  /** Whether its colours are equal, and any alpha the same everywhere. */
  private static boolean isGrey(NdArray x) {
    NdArray colours = x.shape(2) % 2 == 0 ? x.get(":, :, :-1") : x;
    NdArray last = x.get(":, :, -1");
    return x.size() > 0
        && colours.eq(x.get(":, :, :1")).all().getBoolean()
        && (x.shape(2) % 2 == 1 || last.eq(last.max()).all().getBoolean());
  }
}
