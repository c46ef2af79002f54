package dev.lockstep;

/** How a template {@code t} is scored against a window {@code w} of an image. */
public enum Similarity {
  /** The sum of {@code w t}. Higher is better. */
  CORRELATION,
  /** The sum of {@code (w - t)²}. Lower is better. */
  SQUARED_DIFFERENCE,
  /** Pearson's, from -1 to 1, which ignores brightness and contrast. It is 0 if either is flat. */
  COEFFICIENT,
  /** Its square, by which a negative matches as well. */
  SQUARED_COEFFICIENT
}
