package dev.lockstep.gpu.driver;

import static org.lwjgl.opencl.CL12.*;

import dev.lockstep.gpu.Gpu;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;

/** A context and one in-order queue of OpenCL 1.2. */
final class OpenClDevice implements Device {
  private static final int MAX_KERNELS = 4096;
  private static final int STAGING_BYTES = 4 * TRANSFER_BYTES;
  private static final int FLAGS = 1 << 16;

  private final long id;
  private final Gpu.DeviceInfo info;
  private final long context;
  private final long queue;
  private final String options;
  private final IntBuffer status = BufferUtils.createIntBuffer(1);
  private final LinkedHashMap<String, Long> kernels = new LinkedHashMap<>(64, 0.75f, true);

  /** Pinned memory, which the device reads and writes by itself. Both are used as rings. */
  private final ByteBuffer staging;

  private final ByteBuffer flags;
  private int staged;
  private int nextFlag;

  OpenClDevice(long id, Gpu.DeviceInfo info) {
    this.id = id;
    this.info = info;
    this.context = made(clCreateContext(null, id, null, 0, status));
    this.queue = made(clCreateCommandQueue(context, id, 0, status));
    boolean roundsWell =
        (OpenCl.number(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    this.options = "-w" + (roundsWell ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    this.staging = pinned(STAGING_BYTES);
    this.flags = pinned(FLAGS);
  }

  private ByteBuffer pinned(int bytes) {
    long memory = made(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, status));
    ByteBuffer mapped =
        clEnqueueMapBuffer(
            queue, memory, true, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, null, null, status, null);
    check(status.get(0));
    return Objects.requireNonNull(mapped);
  }

  @Override
  public Gpu.DeviceInfo info() {
    return info;
  }

  @Override
  public synchronized long allocate(long bytes) {
    return made(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, status));
  }

  @Override
  public void free(long memory) {
    check(clReleaseMemObject(memory));
  }

  @Override
  public synchronized void launch(String source, long groups, long[] memories, long[] numbers) {
    long kernel = kernels.computeIfAbsent(source, _ -> Signals.keptThrough(() -> compile(source)));
    if (kernels.size() > MAX_KERNELS) {
      check(clReleaseKernel(kernels.pollFirstEntry().getValue()));
    }
    for (int i = 0; i < memories.length; i++) {
      check(clSetKernelArg1p(kernel, i, memories[i]));
    }
    check(clSetKernelArg(kernel, memories.length, numbers));
    try (MemoryStack stack = MemoryStack.stackPush()) {
      check(
          clEnqueueNDRangeKernel(
              queue,
              kernel,
              1,
              null,
              stack.pointers(groups * THREADS),
              stack.pointers(THREADS),
              null,
              null));
    }
  }

  private long compile(String source) {
    long program = made(clCreateProgramWithSource(context, source, status));
    try {
      if (clBuildProgram(program, id, options, null, 0) != CL_SUCCESS) {
        String log =
            OpenCl.text(
                value -> clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, value, null));
        throw new UnsupportedOperationException(
            "the driver of " + info.name() + " cannot compile a kernel: " + log);
      }
      return made(clCreateKernel(program, "run", status));
    } finally {
      clReleaseProgram(program);
    }
  }

  @Override
  public synchronized void upload(
      long memory, long offset, int bytes, Consumer<MemorySegment> fill) {
    ByteBuffer slot = slot(bytes);
    fill.accept(MemorySegment.ofBuffer(slot));
    check(clEnqueueWriteBuffer(queue, memory, false, offset, slot, null, null));
    flush();
  }

  @Override
  public synchronized void download(
      long memory, long offset, int bytes, Consumer<MemorySegment> take) {
    ByteBuffer slot = slot(bytes);
    check(clEnqueueReadBuffer(queue, memory, true, offset, slot, null, null));
    take.accept(MemorySegment.ofBuffer(slot));
    staged = 0;
  }

  private ByteBuffer slot(int bytes) {
    if (staged + bytes > STAGING_BYTES) {
      finish();
      staged = 0;
    }
    ByteBuffer slot = staging.slice(staged, bytes);
    staged += Math.ceilDiv(bytes, Long.BYTES) * Long.BYTES;
    return slot;
  }

  @Override
  public synchronized BooleanSupplier flagLater(long memory) {
    ByteBuffer flag = flags.slice(nextFlag, 1);
    nextFlag = (nextFlag + 1) % FLAGS;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer events = stack.mallocPointer(1);
      check(clEnqueueReadBuffer(queue, memory, false, 0, flag, null, events));
      long event = events.get(0);
      return () -> {
        check(clWaitForEvents(event));
        check(clReleaseEvent(event));
        return flag.get(0) != 0;
      };
    }
  }

  @Override
  public void flush() {
    check(clFlush(queue));
  }

  @Override
  public void finish() {
    check(clFinish(queue));
  }

  private long made(long handle) {
    if (handle == 0) {
      check(status.get(0));
    }
    return handle;
  }

  /** A driver may put off an allocation until the memory is used, so any call can find it full. */
  private void check(int code) {
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES) {
      throw new UnsupportedOperationException(
          "%s is out of memory or other resources; other programs may be using it"
              .formatted(info.name()));
    }
    if (code != CL_SUCCESS) {
      throw new IllegalStateException(
          "%s reports the OpenCL error %s".formatted(info.name(), code));
    }
  }
}
