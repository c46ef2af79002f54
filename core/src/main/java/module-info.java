import org.jspecify.annotations.NullMarked;

/** Lazy arrays that compile to fused vector kernels. Start at {@link dev.lockstep.Lockstep}. */
@NullMarked
@SuppressWarnings("module") // Those that it exports to are built later.
module dev.lockstep {
  requires static org.jspecify;

  exports dev.lockstep;
  exports dev.lockstep.skeleton;
  exports dev.lockstep.sparse;
  exports dev.lockstep.engine to
      dev.lockstep.cluster,
      dev.lockstep.gpu,
      dev.lockstep.io,
      dev.lockstep.p3l;
  exports dev.lockstep.box to
      dev.lockstep.cluster,
      dev.lockstep.io;
  exports dev.lockstep.graph to
      dev.lockstep.cluster,
      dev.lockstep.gpu,
      dev.lockstep.io;
  exports dev.lockstep.plan to
      dev.lockstep.cluster,
      dev.lockstep.gpu;
  exports dev.lockstep.math to
      dev.lockstep.gpu;
  exports dev.lockstep.schedule to
      dev.lockstep.cluster;
  exports dev.lockstep.lift to
      dev.lockstep.p3l;
  exports dev.lockstep.scalar to
      dev.lockstep.cluster,
      dev.lockstep.gpu,
      dev.lockstep.io,
      dev.lockstep.p3l;

  uses dev.lockstep.engine.Engine;

  provides dev.lockstep.engine.Engine with
      dev.lockstep.cpu.CpuEngine;
}
