package dev.lockstep.io;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a text file, plain or gzipped, into runs of whole lines. */
final class MarketText implements Closeable {
  private static final byte[] GZIP = {0x1f, (byte) 0x8b};
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
  private static final int USUAL_LINE = 256;
  private static final int LONGEST_LINE = 1 << 24;

  private final Path file;
  private final InputStream in;
  private final long mostBytes;
  private byte[] spare = new byte[0];

  /** Whole lines, each with its newline, up to {@code length}; then at least eight spare bytes. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  record Lines(byte[] bytes, int length) {}

  MarketText(Path file, InputStream source) throws IOException {
    InputStream raw = new BufferedInputStream(source);
    boolean zipped = startsWith(raw, GZIP);
    this.file = file;
    in = plain(zipped ? new BufferedInputStream(new GZIPInputStream(raw, 1 << 16)) : raw);
    mostBytes =
        Files.isRegularFile(file)
            ? Files.size(file) * (zipped ? Decoding.MOST_DEFLATED : 1)
            : Long.MAX_VALUE;
    if (startsWith(in, BYTE_ORDER_MARK)) {
      in.skipNBytes(BYTE_ORDER_MARK.length);
    }
  }

  /**
   * A file from an old Mac has carriage returns for line ends, and one from a web page has no-break
   * spaces. Either shows in the banner, so other files pay nothing.
   */
  private static InputStream plain(InputStream text) throws IOException {
    text.mark(USUAL_LINE);
    String start = new String(text.readNBytes(USUAL_LINE), StandardCharsets.ISO_8859_1);
    text.reset();
    boolean returns = start.contains("\r") && !start.contains("\n");
    if (!returns && !start.contains("\u00c2\u00a0")) {
      return text;
    }
    return new BufferedInputStream(
        new FilterInputStream(text) {
          @Override
          public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = super.read(bytes, offset, length);
            for (int i = offset; i < offset + count; i++) {
              if (bytes[i] == (byte) 0xc2 || bytes[i] == (byte) 0xa0) {
                bytes[i] = ' ';
              } else if (returns && bytes[i] == '\r') {
                bytes[i] = '\n';
              }
            }
            return count;
          }
        });
  }

  private static boolean startsWith(InputStream in, byte[] signature) throws IOException {
    in.mark(signature.length);
    byte[] start = in.readNBytes(signature.length);
    in.reset();
    return Arrays.equals(start, signature);
  }

  /** A bound on the length of the whole text. */
  long mostBytes() {
    return mostBytes;
  }

  /** So many bytes and the rest of their last line, or null at the end of the file. */
  @Nullable Lines next(int least) throws IOException {
    byte[] bytes = spare.length >= least + USUAL_LINE ? spare : new byte[least + USUAL_LINE];
    spare = new byte[0];
    int length = in.readNBytes(bytes, 0, least);
    if (length == 0) {
      return null;
    }
    while (bytes[length - 1] != '\n') {
      if (length - least > LONGEST_LINE) {
        throw new ArrayFileException(file, "has a line of more than " + LONGEST_LINE + " bytes");
      }
      if (length + Long.BYTES >= bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * length);
      }
      int next = in.read();
      bytes[length++] = (byte) (next < 0 ? '\n' : next);
    }
    return new Lines(bytes, length);
  }

  /** Takes back lines that nobody reads any more, so that a large file makes little garbage. */
  void recycle(Lines lines) {
    spare = lines.bytes();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
