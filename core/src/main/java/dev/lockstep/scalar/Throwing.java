package dev.lockstep.scalar;

/** Passes on what a user's function threw, even a checked exception, as Kotlin's may. */
public final class Throwing {
  private Throwing() {}

  /** Never returns. The return type lets a caller say that it throws. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException asItself(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
