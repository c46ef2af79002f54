package dev.lockstep;

/**
 * What a stencil's lambda sees: the elements about one site. Offsets count from the site along the
 * leading axes, so {@code at(-1, 0)} is the pixel above. Those that are left out are 0.
 */
public sealed interface Neighbours permits Stencils.Doubles {
  double at(int i, int j, int k);

  default double at(int i, int j) {
    return at(i, j, 0);
  }

  default double at(int i) {
    return at(i, 0, 0);
  }

  /** All of them, in row-major order. This serves any number of axes. */
  double[] values();

  /** The same as floats. */
  sealed interface OfFloat permits Stencils.Floats {
    float at(int i, int j, int k);

    default float at(int i, int j) {
      return at(i, j, 0);
    }

    default float at(int i) {
      return at(i, 0, 0);
    }

    float[] values();
  }

  /** The same as ints. */
  sealed interface OfInt permits Stencils.Ints {
    int at(int i, int j, int k);

    default int at(int i, int j) {
      return at(i, j, 0);
    }

    default int at(int i) {
      return at(i, 0, 0);
    }

    int[] values();
  }

  /** The same as longs. */
  sealed interface OfLong permits Stencils.Longs {
    long at(int i, int j, int k);

    default long at(int i, int j) {
      return at(i, j, 0);
    }

    default long at(int i) {
      return at(i, 0, 0);
    }

    long[] values();
  }
}
