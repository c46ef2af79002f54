package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.NdArray;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The start of a {@code .npy} file: a signature, a version, a length and a Python dictionary.
 *
 * @param descr NumPy's name for the type, or a bracket for a list of fields
 * @param length the bytes up to the first element
 */
record NpyHeader(String descr, boolean fortran, List<Long> shape, int length) {
  static final String SIGNATURE = "\u0093NUMPY";

  private static final int MAX_TEXT = 65535;
  private static final int MAX_RANK = 64;
  private static final int ALIGNMENT = 64;
  private static final Pattern DESCR = entry("descr", "['\"]?(\\[|[^'\"]*)");
  private static final Pattern FORTRAN = entry("fortran_order", "(True|False)");
  private static final Pattern SHAPE = entry("shape", "\\(([^()]*)\\)");

  private static Pattern entry(String key, String value) {
    return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
  }

  static NpyHeader read(Path file, InputStream in) throws IOException {
    ByteBuffer start = exactly(file, in, SIGNATURE.length() + 2);
    if (!ISO_8859_1.decode(start).toString().startsWith(SIGNATURE)) {
      throw new ArrayFileException(file, "has a member that is not in the .npy format");
    }
    int version = start.get(SIGNATURE.length());
    if (version < 1 || version > 3) {
      throw new ArrayFileException(
          file, "has .npy version " + version + "; versions 1 to 3 are supported");
    }
    ByteBuffer size = exactly(file, in, version == 1 ? Short.BYTES : Integer.BYTES);
    long length = version == 1 ? size.getChar(0) : Integer.toUnsignedLong(size.getInt(0));
    if (length > MAX_TEXT) {
      throw new ArrayFileException(
          file, "has a header of " + length + " bytes; the limit is " + MAX_TEXT);
    }
    String text = new String(exactly(file, in, (int) length).array(), ISO_8859_1);
    return new NpyHeader(
        field(file, DESCR, text, "element type"),
        field(file, FORTRAN, text, "fortran_order").equals("True"),
        shapeOf(file, field(file, SHAPE, text, "shape")),
        SIGNATURE.length() + 2 + size.capacity() + (int) length);
  }

  private static ByteBuffer exactly(Path file, InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new ArrayFileException(file, "is truncated: it ends inside its header");
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String field(Path file, Pattern pattern, String text, String what)
      throws IOException {
    Matcher matcher = pattern.matcher(text);
    if (!matcher.find()) {
      throw new ArrayFileException(file, "has no " + what + " in its header");
    }
    return matcher.group(1);
  }

  ByteOrder order() {
    return descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  double elements() {
    return shape.stream().mapToDouble(extent -> (double) extent).reduce(1, (a, b) -> a * b);
  }

  /** Of its elements, or 0 for a type that we do not know. */
  double bytes() {
    NpyType type = NpyType.of(descr);
    return type == null ? 0 : elements() * type.numbers() * type.raw().bytes();
  }

  /** How many numbers follow, with so many for each element. */
  long count(Path file, int numbers, long most) throws ArrayFileException {
    double unlessEmpty =
        shape.stream().mapToDouble(extent -> Math.max(extent, 1)).reduce(numbers, (a, b) -> a * b);
    boolean empty = shape.contains(0L);
    if (unlessEmpty > (empty ? 0x1p62 : (double) most)) {
      throw new ArrayFileException(
          file, "has shape %s; the limit is %d elements".formatted(shape, most / numbers));
    }
    return empty ? 0 : shape.stream().reduce((long) numbers, (a, b) -> a * b);
  }

  /** The elements in their shape, from a vector in the order of the file. */
  NdArray arranged(NdArray flat) {
    NdArray array =
        flat.reshape((fortran ? shape.reversed() : shape).stream().mapToLong(n -> n).toArray());
    return fortran ? array.transpose() : array;
  }

  private static List<Long> shapeOf(Path file, String tuple) throws IOException {
    List<Long> shape = new ArrayList<>();
    String[] extents = tuple.split(",", -1);
    for (int i = 0; i < extents.length; i++) {
      String extent = extents[i].strip();
      // Python 2 wrote long integers with an L.
      if (extent.matches("\\d{1,18}L?") && shape.size() < MAX_RANK) {
        shape.add(Long.valueOf(extent.replace("L", "")));
      } else if (!extent.isEmpty() || i < extents.length - 1) {
        throw new ArrayFileException(
            file, "has a shape that is not up to " + MAX_RANK + " whole numbers");
      }
    }
    return shape;
  }

  /** A version 1 header, which holds any shape of ours. */
  static ByteBuffer encode(String descr, long... shape) {
    String extents =
        Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(", "));
    String text =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }"
            .formatted(descr, shape.length == 1 ? extents + "," : extents);
    int before = SIGNATURE.length() + 4;
    String padded =
        text + " ".repeat(Math.floorMod(-(before + text.length() + 1), ALIGNMENT)) + "\n";
    return ByteBuffer.allocate(before + padded.length())
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(SIGNATURE.getBytes(ISO_8859_1))
        .put(new byte[] {1, 0})
        .putShort((short) padded.length())
        .put(padded.getBytes(ISO_8859_1))
        .flip();
  }
}
