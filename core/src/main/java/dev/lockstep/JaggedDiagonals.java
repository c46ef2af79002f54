package dev.lockstep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Saltz's one row for each processor. The j-th diagonal holds each row's j-th entry, and with the
 * rows in order of length none needs padding. Diagonals that are equally long make one grid.
 *
 * @param grids from the longest diagonals to the shortest
 * @param places where each row comes in order of length
 */
record JaggedDiagonals(List<Slices.Grid> grids, NdArray places) implements Arrangement {
  static JaggedDiagonals of(Entries entries) {
    Sparsity sparsity = entries.sparsity();
    int[] order = sparsity.byLength();
    List<Slices.Grid> grids = new ArrayList<>();
    for (int i = 0, taken = 0; i < order.length; i++) {
      int length = sparsity.length(order[i]);
      if (length > taken || i == 0) {
        grids.add(
            Slices.Grid.of(
                entries, Arrays.copyOfRange(order, i, order.length), taken, length - taken));
        taken = length;
      }
    }
    return new JaggedDiagonals(grids, Lockstep.wrap(Locality.inverse(order)));
  }

  @Override
  public NdArray times(NdArray x) {
    NdArray sums = grids.getLast().times(x);
    for (Slices.Grid grid : grids.reversed().subList(1, grids.size())) {
      NdArray own = grid.times(x);
      long shorter = own.shape(0) - sums.shape(0);
      sums =
          Lockstep.concatenate(own.get(Slice.to(shorter)), own.get(Slice.from(shorter)).plus(sums));
    }
    return Gathering.takeValid(sums, places, 0);
  }

  @Override
  public String describe() {
    return "jagged diagonals of " + grids.size() + " lengths";
  }
}
