package dev.lockstep.gpu.driver;

import static org.lwjgl.opencl.CL12.*;

import dev.lockstep.gpu.Gpu;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;
import org.lwjgl.system.Platform;

/** Finds the devices of the installed OpenCL drivers, and opens each at most once. */
public final class OpenCl {
  private record Found(long id, Gpu.DeviceInfo info) {}

  private static final Map<Integer, Device> OPENED = new ConcurrentHashMap<>();
  private static @Nullable List<Found> found;

  private OpenCl() {}

  public static List<Gpu.DeviceInfo> devices() {
    return found().stream().map(Found::info).toList();
  }

  public static Device open(Gpu.DeviceInfo info) {
    long id = found().get(info.index()).id();
    return OPENED.computeIfAbsent(
        info.index(), _ -> Signals.keptThrough(() -> new OpenClDevice(id, info)));
  }

  public static Collection<Device> opened() {
    return OPENED.values();
  }

  private static synchronized List<Found> found() {
    if (found == null) {
      found = Signals.keptThrough(() -> load() ? search() : List.<Found>of());
    }
    return found;
  }

  /** False if the machine has no OpenCL library. */
  private static boolean load() {
    // Linux has the name without a version only where development files are installed.
    if (Platform.get() == Platform.LINUX && Configuration.OPENCL_LIBRARY_NAME.get() == null) {
      Configuration.OPENCL_LIBRARY_NAME.set("libOpenCL.so.1");
    }
    if (Configuration.MEMORY_BACKEND.get() == null) {
      Configuration.MEMORY_BACKEND.set("ffm");
    }
    try {
      if (Configuration.SHARED_LIBRARY_EXTRACT_PATH.get() == null) {
        loadBindings();
      }
      return CL.getFunctionProvider() != null;
    } catch (UnsatisfiedLinkError absent) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * LWJGL unpacks its library to one place for all processes, where two that start together crash.
   */
  private static void loadBindings() throws IOException {
    Path folder = Files.createTempDirectory("lockstep");
    Configuration.SHARED_LIBRARY_EXTRACT_PATH.set(folder.toString());
    Library.initialize();
    try (Stream<Path> files = Files.walk(folder)) {
      files.forEach(file -> file.toFile().deleteOnExit());
    }
  }

  private static List<Found> search() {
    List<Found> all = new ArrayList<>();
    for (long platform : list(CL10::clGetPlatformIDs)) {
      for (long id :
          list((ids, count) -> clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, ids, count))) {
        all.add(
            new Found(
                id,
                new Gpu.DeviceInfo(
                    all.size(),
                    text(value -> clGetDeviceInfo(id, CL_DEVICE_NAME, value, null)),
                    text(value -> clGetPlatformInfo(platform, CL_PLATFORM_NAME, value, null)),
                    (number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0,
                    (int) number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
                    number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                    number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                    number(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0)));
      }
    }
    return List.copyOf(all);
  }

  /** A driver that finds no hardware answers with an error, and leaves the count at zero. */
  private static long[] list(BiConsumer<@Nullable PointerBuffer, int @Nullable []> query) {
    int[] count = {0};
    query.accept(null, count);
    long[] ids = new long[count[0]];
    if (ids.length > 0) {
      PointerBuffer buffer = PointerBuffer.allocateDirect(ids.length);
      query.accept(buffer, null);
      buffer.get(ids);
    }
    return ids;
  }

  static long number(long device, int property) {
    long[] value = {0};
    clGetDeviceInfo(device, property, value, null);
    return value[0];
  }

  static String text(Consumer<ByteBuffer> query) {
    ByteBuffer value = ByteBuffer.allocateDirect(1 << 16);
    query.accept(value);
    return MemorySegment.ofBuffer(value).getString(0).strip();
  }
}
