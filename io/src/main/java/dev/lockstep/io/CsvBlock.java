package dev.lockstep.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A run of whole lines of a file.
 *
 * @param lines at least as many as it has records
 */
record CsvBlock(long from, long to, long lines) {
  private static final int BYTES = 1 << 19;
  private static final int BUFFER = 1 << 14;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = 0x7F * ONES;

  /** Cuts a file at line feeds, some of which may prove to be inside quotes. */
  static List<CsvBlock> cut(FileChannel channel, CsvLayout layout) throws IOException {
    long size = channel.size() - layout.totalBytes();
    List<Long> cuts = new ArrayList<>(List.of(0L));
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
    // A block's notes on its columns must stay small beside its cells.
    long step = Math.max(BYTES, 256L * layout.names().size());
    for (long at = step; at < size; at += step) {
      int length = channel.read(buffer.clear(), at);
      for (int i = 0; i + 1 < Math.min(length, size - at); i++) {
        // In UTF-16 a zero is beside it.
        if (buffer.get(i) == '\n' && i > 0 && buffer.get(i - 1) != 0 && buffer.get(i + 1) != 0) {
          cuts.add(at + i + 1);
          break;
        }
      }
    }
    cuts.add(size);
    CsvBlock[] blocks = new CsvBlock[cuts.size() - 1];
    Tasks.run(blocks.length, i -> blocks[i] = counted(channel, cuts.get(i), cuts.get(i + 1)));
    return List.of(blocks);
  }

  /** Eight bytes at a time. A carriage return counts unless a line feed follows it. */
  private static CsvBlock counted(FileChannel channel, long from, long to) throws IOException {
    byte[] bytes = new byte[BUFFER + 2 * Long.BYTES];
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    long lines = 0;
    for (long at = from; at < to; at += BUFFER) {
      int length = (int) Math.min(BUFFER + 1, to - at);
      RawElements.Source.of(channel, 0).fill(words.clear().limit(length), at);
      Arrays.fill(bytes, length, bytes.length, (byte) 0);
      words.clear();
      for (int i = 0; i < Math.min(length, BUFFER); i += Long.BYTES) {
        long word = words.getLong(i);
        lines +=
            Long.bitCount(
                where(word, '\n') | (where(word, '\r') & ~where(words.getLong(i + 1), '\n')));
      }
      boolean isLast = at + BUFFER >= to;
      lines += isLast && bytes[length - 1] != '\n' && bytes[length - 1] != '\r' ? 1 : 0;
    }
    return new CsvBlock(from, to, lines);
  }

  /** The top bit of each byte that equals {@code c}. */
  private static long where(long word, char c) {
    long differences = word ^ (c * ONES);
    return ~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
  }

  InputStream open(FileChannel channel) {
    return new InputStream() {
      private long at = from;

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count =
            at == to
                ? -1
                : channel.read(ByteBuffer.wrap(bytes, offset, (int) Math.min(length, to - at)), at);
        at += Math.max(0, count);
        return count;
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }
    };
  }
}
