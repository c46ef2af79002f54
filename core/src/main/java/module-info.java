import org.jspecify.annotations.NullMarked;

/** Lazy arrays that compile to fused vector kernels. Start at {@link dev.lockstep.Lockstep}. */
@NullMarked
module dev.lockstep {
  requires static org.jspecify;

  exports dev.lockstep;
  exports dev.lockstep.sparse;

  uses dev.lockstep.engine.Engine;

  provides dev.lockstep.engine.Engine with
      dev.lockstep.cpu.CpuEngine;
}
