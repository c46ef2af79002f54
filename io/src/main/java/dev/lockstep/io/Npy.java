package dev.lockstep.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** NumPy's format for one array: a header, and then the raw elements. */
final class Npy implements Format {
  /** Elements that are converted at a time. */
  private static final int BLOCK = 1 << 18;

  private static final int MAX_ELEMENTS = Integer.MAX_VALUE - 8;

  @Override
  public String extension() {
    return ".npy";
  }

  @Override
  public byte[] signature() {
    return NpyHeader.SIGNATURE.getBytes(ISO_8859_1);
  }

  @Override
  public NdArray read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      NpyHeader header = NpyHeader.read(file, in);
      int count = count(file, header);
      DType raw = rawType(header.type());
      Object elements = Array.newInstance(raw.primitive(), count);
      byte[] block = new byte[Math.min(count, BLOCK) * raw.bytes()];
      for (int done = 0, step; done < count; done += step) {
        step = Math.min(BLOCK, count - done);
        if (in.readNBytes(block, 0, step * raw.bytes()) < step * raw.bytes()) {
          throw new ArrayFileException(file, "shrank while it was being read");
        }
        MemorySegment.copy(
            MemorySegment.ofArray(block), layout(raw, header.order()), 0, elements, done, step);
      }
      List<Long> stored = header.fortran() ? header.shape().reversed() : header.shape();
      NdArray array =
          Lockstep.wrap(elements, raw).reshape(stored.stream().mapToLong(n -> n).toArray());
      return (header.fortran() ? array.transpose() : array).astype(header.type()).eval();
    }
  }

  /** Checks the header against the file's size, so that a false one allocates nothing. */
  private static int count(Path file, NpyHeader header) throws IOException {
    double unlessEmpty =
        header.shape().stream()
            .mapToDouble(extent -> Math.max(extent, 1))
            .reduce(1, (a, b) -> a * b);
    boolean empty = header.shape().contains(0L);
    if (unlessEmpty > (empty ? 0x1p62 : MAX_ELEMENTS)) {
      throw new ArrayFileException(
          file, "has shape " + header.shape() + "; the limit is " + MAX_ELEMENTS + " elements");
    }
    int count = empty ? 0 : (int) unlessEmpty;
    long needed = (long) count * header.type().bytes();
    long present = Files.size(file) - header.length();
    if (present < needed) {
      throw new ArrayFileException(
          file,
          "is truncated: %s %s needs %d bytes of data, and it has %d"
              .formatted(header.type(), header.shape(), needed, present));
    }
    return count;
  }

  @Override
  public AtomicFiles.Content encoder(Path file, NdArray array) {
    NdArray flat = array.eval().flatten().astype(rawType(array.dtype()));
    return out -> {
      out.write(NpyHeader.encode(array.dtype(), array.shape()));
      writeElements(flat, out);
    };
  }

  private static void writeElements(NdArray flat, OutputStream out) throws IOException {
    DType type = flat.dtype();
    for (long done = 0; done < flat.size(); done += BLOCK) {
      NdArray part = flat.get(Slice.range(done, done + BLOCK));
      int count = (int) part.size();
      byte[] block = new byte[count * type.bytes()];
      Object elements = part.into(Array.newInstance(type.primitive(), count));
      MemorySegment.copy(
          elements,
          0,
          MemorySegment.ofArray(block),
          layout(type, ByteOrder.LITTLE_ENDIAN),
          0,
          count);
      out.write(block);
    }
  }

  /** A bool is stored as a byte. */
  private static DType rawType(DType type) {
    return type == DType.BOOL ? DType.U8 : type;
  }

  private static ValueLayout layout(DType type, ByteOrder order) {
    ValueLayout layout =
        switch (type) {
          case BOOL, I8, U8 -> ValueLayout.JAVA_BYTE;
          case I16, U16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case I32 -> ValueLayout.JAVA_INT_UNALIGNED;
          case I64 -> ValueLayout.JAVA_LONG_UNALIGNED;
          case F32 -> ValueLayout.JAVA_FLOAT_UNALIGNED;
          case F64 -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
        };
    return layout.withOrder(order);
  }
}
