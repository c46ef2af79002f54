package dev.lockstep.io;

import dev.lockstep.NdArray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads and writes {@code .npy} and PNG files, with the sample values that they really hold. */
public final class ArrayFiles {
  private static final List<Format> FORMATS = List.of(new Npy(), new Png());
  private static final int LONGEST_SIGNATURE = 8;

  private ArrayFiles() {}

  /**
   * Reads a file by its content, whatever it is called. An image is {@code [height, width]} if it
   * is grey, and otherwise {@code [height, width, channels]}.
   *
   * @throws ArrayFileException if the file is damaged or holds something that is not supported
   */
  public static NdArray read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new ArrayFileException(file, "is a folder");
    }
    byte[] start;
    try (InputStream in = Files.newInputStream(file)) {
      start = in.readNBytes(LONGEST_SIGNATURE);
    }
    for (Format format : FORMATS) {
      byte[] signature = format.signature();
      if (Arrays.equals(signature, Arrays.copyOf(start, signature.length))) {
        return format.read(file);
      }
    }
    throw new ArrayFileException(
        file, start.length == 0 ? "is empty" : "is in none of the formats " + extensions());
  }

  /**
   * Computes the array and writes it in the format that the file's extension names. If anything
   * fails, an older file of that name stays as it was.
   *
   * @throws ArrayFileException if the format cannot hold the array
   */
  public static void write(Path file, NdArray array) throws IOException {
    String name = file.toString().toLowerCase(Locale.ROOT);
    for (Format format : FORMATS) {
      if (name.endsWith(format.extension())) {
        AtomicFiles.write(file, format.encoder(file, array));
        return;
      }
    }
    throw new ArrayFileException(file, "needs one of the extensions " + extensions());
  }

  private static List<String> extensions() {
    return FORMATS.stream().map(Format::extension).toList();
  }
}
