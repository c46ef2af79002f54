package dev.lockstep.gpu.driver;

import dev.lockstep.gpu.Gpu;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One device and its queue, for any thread. Work is done in the order in which it is queued, and a
 * method waits only if it says so. Memory is named by handles.
 */
public interface Device {
  /** Threads in every group of every kernel. */
  int THREADS = 256;

  /** The most bytes that one transfer moves. */
  int TRANSFER_BYTES = 4 << 20;

  Gpu.DeviceInfo info();

  long allocate(long bytes);

  /** Queued work may still use it. */
  void free(long memory);

  /**
   * Runs a kernel, which is compiled if its source is new.
   *
   * @param source of a kernel named {@code run}, which takes the memories and then a structure of
   *     the numbers
   */
  void launch(String source, long groups, long[] memories, long[] numbers);

  /** {@code fill} is called at once. */
  void upload(long memory, long offset, int bytes, Consumer<MemorySegment> fill);

  /** Waits, and gives the bytes to {@code take}. */
  void download(long memory, long offset, int bytes, Consumer<MemorySegment> take);

  /** Queues a read of the first byte. The result waits for just that, and is to be asked once. */
  BooleanSupplier flagLater(long memory);

  /** Makes sure that the device starts on the queue. */
  void flush();

  /** Waits for the whole queue. */
  void finish();
}
