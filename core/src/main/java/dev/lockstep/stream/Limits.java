package dev.lockstep.stream;

/**
 * The sizes that streaming goes by, in bytes.
 *
 * @param box of the largest array in the work on one box, unless its halo would waste too much
 * @param largestBox the same, at the most
 * @param held of the largest result that is kept in the heap
 * @param whole of all the operands and the result of a step that cannot be cut into boxes
 */
public record Limits(double box, double largestBox, double held, double whole) {
  /** A box fits a core's cache. */
  private static final double BOX = 1 << 20;

  public static Limits of(double heap) {
    return new Limits(BOX, Math.clamp(heap / 32, BOX, 32 * BOX), heap / 8, heap * 0.6);
  }
}
