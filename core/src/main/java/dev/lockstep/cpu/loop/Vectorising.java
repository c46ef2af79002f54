package dev.lockstep.cpu.loop;

/** When loops take up their vector form. The results are the same in every case. */
public enum Vectorising {
  /** Once a loop is busy and the JIT has compiled that form on the side. */
  WHEN_WARM,
  /** From the first element, compiled or not. It is slow, and lets tests reach the vector form. */
  AT_ONCE,
  NEVER;

  /** {@link #WHEN_WARM} if the JVM was started with the vector module, and else {@link #NEVER}. */
  public static Vectorising available() {
    return ModuleLayer.boot().findModule(VectorApi.MODULE).isPresent() ? WHEN_WARM : NEVER;
  }
}
