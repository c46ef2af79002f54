package dev.lockstep.io;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.graph.RawBytes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** Moves elements between arrays and their bytes in a file, a block at a time. */
final class RawElements {
  static final int MAX_COUNT = Integer.MAX_VALUE - 8;

  private static final int BLOCK_BYTES = 1 << 18;

  /** Elements are taken out of an array in larger blocks, since each takes a plan. */
  private static final int WRITTEN_BYTES = 1 << 21;

  private RawElements() {}

  /** Bytes by their position. */
  @FunctionalInterface
  interface Source {
    /** Fills the buffer, or as much of it as there is. */
    void fill(ByteBuffer buffer, long position) throws IOException;

    /** Any thread may read any part of a file, from {@code start} on. */
    static Source of(FileChannel channel, long start) {
      return (buffer, position) -> {
        while (buffer.hasRemaining()
            && channel.read(buffer, start + position + buffer.position()) >= 0) {}
      };
    }
  }

  /** A vector of any type but bool, from a stream. */
  static NdArray read(Path file, InputStream in, DType type, ByteOrder order, int count)
      throws IOException {
    ReadableByteChannel channel = Channels.newChannel(in);
    Source source =
        (buffer, _) -> {
          while (buffer.hasRemaining() && channel.read(buffer) >= 0) {}
        };
    return read(file, source, 1, type, order, count);
  }

  static NdArray read(Path file, Source source, int threads, DType type, ByteOrder order, int count)
      throws IOException {
    Object elements = Array.newInstance(type.primitive(), count);
    int block = BLOCK_BYTES / type.bytes();
    int shares = Math.clamp(count / block / 4, 1, threads);
    Tasks.run(
        shares,
        share -> {
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate((long) Math.min(count, block) * type.bytes());
            int end = (int) ((long) count * (share + 1) / shares);
            for (int at = (int) ((long) count * share / shares), step; at < end; at += step) {
              step = Math.min(block, end - at);
              ByteBuffer buffer = bytes.asByteBuffer().limit(step * type.bytes());
              source.fill(buffer, (long) at * type.bytes());
              if (buffer.hasRemaining()) {
                throw new ArrayFileException(file, "is truncated: it ends inside its elements");
              }
              RawBytes.decode(bytes, 0, order, elements, at, step);
            }
          }
        });
    return Lockstep.wrap(elements, type);
  }

  /** Takes bytes for a position. */
  @FunctionalInterface
  private interface Sink {
    void put(ByteBuffer bytes, long position) throws IOException;
  }

  /** In row-major order. A bool is a byte. */
  static void write(NdArray array, ByteOrder order, WritableByteChannel out) throws IOException {
    DType type = array.dtype() == DType.BOOL ? DType.U8 : array.dtype();
    NdArray flat = array.flatten().astype(type);
    if (out instanceof FileChannel file) {
      // The system takes one write at a time, and the other thread has its next block ready.
      long start = file.position();
      Sink sink =
          (bytes, position) -> {
            while (bytes.hasRemaining()) {
              file.write(bytes, start + position + bytes.position());
            }
          };
      int shares = Math.clamp(flat.size() * type.bytes() / WRITTEN_BYTES, 1, 2);
      Tasks.run(shares, share -> write(flat, order, share, shares, sink));
      file.position(start + flat.size() * type.bytes());
    } else {
      write(flat, order, 0, 1, (bytes, _) -> write(bytes, out));
    }
  }

  private static void write(NdArray flat, ByteOrder order, int share, int shares, Sink sink)
      throws IOException {
    DType type = flat.dtype();
    long block = WRITTEN_BYTES / type.bytes();
    Object elements = Array.newInstance(type.primitive(), 0);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(Math.min(flat.size(), block) * type.bytes());
      for (long at = share * block; at < flat.size(); at += shares * block) {
        NdArray part = flat.get(Slice.range(at, at + block));
        int count = (int) part.size();
        Object target =
            count == Array.getLength(elements)
                ? elements
                : Array.newInstance(type.primitive(), count);
        elements = Lockstep.withThreads(1, () -> part.into(target));
        RawBytes.encode(elements, 0, count, bytes, order);
        sink.put(bytes.asByteBuffer().limit(count * type.bytes()), at * type.bytes());
      }
    }
  }

  static void write(ByteBuffer bytes, WritableByteChannel out) throws IOException {
    while (bytes.hasRemaining()) {
      out.write(bytes);
    }
  }
}
