import org.jspecify.annotations.NullMarked;

/** The engine named {@code gpu}. See {@link dev.lockstep.gpu.Gpu}. */
@NullMarked
module dev.lockstep.gpu {
  requires transitive dev.lockstep;
  requires org.lwjgl.opencl;
  requires static org.jspecify;

  exports dev.lockstep.gpu;

  provides dev.lockstep.engine.Engine with
      dev.lockstep.gpu.run.GpuEngine;
}
