package dev.lockstep.scalar;

/** Batcher's odd-even merge sort, whose comparisons do not depend on the data. */
public final class SortingNetwork {
  private SortingNetwork() {}

  /** Puts the lesser of the values at two places in the first, and the greater in the second. */
  @FunctionalInterface
  public interface Exchange {
    void order(int low, int high);
  }

  public static void sort(int length, Exchange exchange) {
    for (int run = 1; run < length; run *= 2) {
      for (int gap = run; gap > 0; gap /= 2) {
        for (int low = 0; low + gap < length; low++) {
          boolean inOneMerge = (low ^ (low + gap)) < 2 * run;
          if (inOneMerge && ((low & gap) == 0) == (gap == run)) {
            exchange.order(low, low + gap);
          }
        }
      }
    }
  }
}
