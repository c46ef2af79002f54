package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;

/**
 * Reads and writes {@code .npy}, {@code .npz}, PNG, JPEG, TIFF, PNM, CSV, TSV and Matrix Market
 * files, with the type and the values that they really hold.
 *
 * <p>Reading goes by a file's content, and by its name only for text. Writing goes by the
 * extension, and if it fails, an older file of that name stays as it was. A file that is damaged,
 * is not supported or cannot hold the array gives an {@link ArrayFileException}.
 */
public final class ArrayFiles {
  private ArrayFiles() {}

  /**
   * The file as one array. A picture is {@code [height, width]} if it is grey, and otherwise {@code
   * [height, width, channels]}. A table is {@code [rows, columns]}.
   */
  public static NdArray read(Path file) throws IOException {
    return open(file).array();
  }

  /** One column of a table, or one array of an archive. */
  public static NdArray read(Path file, String name) throws IOException {
    Contents contents = open(file, name);
    return contents.get(contents.names().getFirst()).array();
  }

  /** A picture that is not turned upright, inverted or looked up in its palette. */
  public static NdArray readAsStored(Path file) throws IOException {
    return Formats.read(file, new Request(List.of(), true)).array();
  }

  /** Reads the columns or arrays with these names, or else everything. */
  public static Contents open(Path file, String... names) throws IOException {
    return Formats.read(file, new Request(List.of(names), false));
  }

  public static void write(Path file, NdArray array) throws IOException {
    write(file, Contents.of(file, "", new Part.Real(array)));
  }

  public static void write(Path file, Complex array) throws IOException {
    write(file, Contents.of(file, "", new Part.Complexes(array)));
  }

  public static void write(Path file, SparseMatrix matrix) throws IOException {
    write(file, Contents.of(file, "", new Part.Sparse(matrix)));
  }

  public static void write(Path file, ComplexSparse matrix) throws IOException {
    write(file, Contents.of(file, "", new Part.SparseComplexes(matrix)));
  }

  /** The columns of a table, or the arrays of an archive. A map without an order is sorted. */
  public static void write(Path file, Map<String, NdArray> arrays) throws IOException {
    SequencedMap<String, Part> parts = new LinkedHashMap<>();
    (arrays instanceof SequencedMap ? arrays : new TreeMap<>(arrays))
        .forEach((name, array) -> parts.put(name, new Part.Real(array)));
    write(file, Contents.named(file, "", parts));
  }

  /**
   * For before long work: throws what writing would, if the extension is unknown or the folder is
   * missing or read-only.
   */
  public static void requireWritable(Path file) throws IOException {
    Formats.toWrite(file);
  }

  /** Any text, such as a report, in UTF-8. */
  public static void writeText(Path file, String text) throws IOException {
    AtomicFiles.write(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
  }

  /** What another file holds, with its names if this format has a place for them. */
  public static void write(Path file, Contents contents) throws IOException {
    Formats.write(file, contents);
  }
}
