package dev.lockstep;

/** Which elements of a grid count as neighbours. */
public enum Connectivity {
  /** Those one step along one axis: 4 in an image, 6 in a volume. */
  FACES,
  /** Diagonal ones too: 8 in an image, 26 in a volume. */
  FULL
}
