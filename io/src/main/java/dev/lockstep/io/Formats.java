package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.engine.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds the format for a file. */
final class Formats {
  /** Those with a signature come first. */
  private static final List<Format> ALL =
      List.of(
          new Npy(),
          new Npz(),
          new Png(),
          new Jpeg(),
          new Tiff(),
          new Pnm(),
          new Market(),
          new Csv());

  /** Files that people will try, by their signatures. */
  private static final Map<String, String> OTHERS =
      Map.of(
          "GIF8", "a GIF picture; save it as PNG",
          "RIFF", "a WebP picture or a recording",
          "\u0089HDF", "HDF5; save its arrays as .npz",
          "MATLAB", "a MATLAB file; save its arrays as .npz",
          "PAR1", "Parquet; save it as CSV",
          "\u00d0\u00cf\u0011\u00e0", "an old Office document; save its table as CSV",
          "\u001f\u008b", "compressed with gzip; unpack it",
          "\u0080\u0004", "a Python pickle, which is never loaded because that would run its code",
          "\u0080\u0005", "a Python pickle, which is never loaded because that would run its code");

  private static final int START = 64;

  private Formats() {}

  static Contents read(Path file, Request request) throws IOException {
    try {
      Format format = of(file);
      Contents contents =
          format instanceof Npy
              ? format.read(file, request)
              : Settings.onCpu(() -> format.read(file, request));
      request.among(file, contents.names());
      return contents;
    } catch (OutOfMemoryError e) {
      throw tooLarge(file, e);
    }
  }

  /** The arrays are computed by the engine in force, and encoded here. */
  static void write(Path file, Contents contents) throws IOException {
    Format format = toWrite(file);
    if (format instanceof Npy
        && !Settings.engine().traits().isDryRun()
        && Npy.writesDirectly(file, contents)) {
      return;
    }
    Lockstep.eval(contents.arrays().toArray(new NdArray[0]));
    if (!Settings.engine().traits().isDryRun()) {
      Settings.onCpu(() -> {
        format.write(file, contents);
        return file;
      });
    }
  }

  /** Fails before any work, where writing surely would. */
  static Format toWrite(Path file) throws IOException {
    Format format = named(file);
    if (!Settings.engine().traits().isDryRun()) {
      AtomicFiles.writable(file);
    }
    return format;
  }

  private static ArrayFileException tooLarge(Path file, OutOfMemoryError cause) {
    return new ArrayFileException(
        file,
        "needs more memory than is left of the JVM's %d MB; -Xmx sets that limit"
            .formatted(Runtime.getRuntime().maxMemory() >> 20),
        cause);
  }

  private static Format of(Path file) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new ArrayFileException(
          file,
          Files.isDirectory(file) ? "is a folder" : "is a pipe or a device; save it to a file");
    }
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(START), ISO_8859_1);
    }
    if (start.isEmpty()) {
      throw new ArrayFileException(file, "is empty");
    }
    Optional<String> other =
        OTHERS.keySet().stream().filter(start::startsWith).findAny().map(OTHERS::get);
    for (Format format : ALL) {
      boolean isBinary = format instanceof Csv && other.isPresent() && !Csv.isText(start);
      if (format.recognises(start, name(file)) && !isBinary) {
        return format;
      }
    }
    throw new ArrayFileException(
        file, "is " + other.orElse("in none of the formats " + extensions()));
  }

  private static Format named(Path file) throws ArrayFileException {
    for (Format format : ALL) {
      if (format.extensions().stream().anyMatch(name(file)::endsWith)) {
        return format;
      }
    }
    throw new ArrayFileException(file, "needs one of the extensions " + extensions());
  }

  static String name(Path file) {
    return file.toString().toLowerCase(Locale.ROOT);
  }

  private static String extensions() {
    return String.join(" ", ALL.stream().flatMap(format -> format.extensions().stream()).toList());
  }
}
