package dev.lockstep.gpu.run;

import dev.lockstep.gpu.driver.Device;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.RawBytes;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import java.nio.ByteOrder;

/** Moves elements between the host and the device, and tells the profiler. */
final class Transfers {
  private static final Object UP = "upload to the device";
  private static final Object DOWN = "download from the device";

  private Transfers() {}

  static void upload(Storage storage, Buffer buffer, Block block) {
    Device device = block.pool.device;
    int bytes = buffer.type().bytes();
    long size = buffer.shape().size();
    int most = (int) Math.min(size, Device.TRANSFER_BYTES / bytes);
    Object array =
        storage instanceof HeapStorage heap ? heap.array() : buffer.type().newArray(most);
    Timer.timed(
        device,
        UP,
        UP::toString,
        buffer.bytes(),
        () -> {
          for (long from = 0; from < size; from += most) {
            int count = (int) Math.min(most, size - from);
            int offset = storage instanceof HeapStorage ? (int) from : 0;
            if (!(storage instanceof HeapStorage)) {
              storage.read(from, array, 0, count);
            }
            device.upload(
                block.handle,
                from * bytes,
                count * bytes,
                staging -> RawBytes.encode(array, offset, count, staging, ByteOrder.nativeOrder()));
          }
        });
  }

  static void download(Block block, long from, Object target, int offset, int count) {
    Device device = block.pool.device;
    int bytes = RawBytes.bytesOf(target);
    Timer.timed(
        device,
        DOWN,
        DOWN::toString,
        (double) count * bytes,
        () -> {
          for (int done = 0; done < count; ) {
            int at = offset + done;
            int some = Math.min(Device.TRANSFER_BYTES / bytes, count - done);
            device.download(
                block.handle,
                (from + done) * bytes,
                some * bytes,
                staging -> RawBytes.decode(staging, 0, ByteOrder.nativeOrder(), target, at, some));
            done += some;
          }
        });
  }
}
