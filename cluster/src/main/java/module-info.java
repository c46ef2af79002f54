import org.jspecify.annotations.NullMarked;

/** Programs on many processors. Start at {@link dev.lockstep.cluster.Simulation}. */
@NullMarked
module dev.lockstep.cluster {
  requires transitive dev.lockstep;
  requires static org.jspecify;

  exports dev.lockstep.cluster;
  exports dev.lockstep.cluster.count;

  provides dev.lockstep.engine.Engine with
      dev.lockstep.cluster.sim.Simulator;
}
