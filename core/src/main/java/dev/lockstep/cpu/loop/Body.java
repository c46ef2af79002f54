package dev.lockstep.cpu.loop;

/** One generated form of a {@link Segment}. */
interface Body {
  /**
   * Works on the elements from {@code from} up to {@code to}, and returns where it stopped. A
   * vector form stops before a tail, and before a vector that holds a rare value or an error.
   */
  int run(Frame frame, int from, int to);
}
