package dev.lockstep.graph;

/** The ways to reduce a window, as {@code dev.lockstep.Window.Method} describes them. */
public enum Windowing {
  SEQUENTIAL,
  COMMUTATIVE,
  PREFIX,
  INTERSECT,
  SPLIT,
  SHORTEST,
  DIGITS,
  BLOCKS
}
