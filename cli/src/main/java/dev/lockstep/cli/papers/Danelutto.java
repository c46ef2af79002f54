package dev.lockstep.cli.papers;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.List;

/**
 * The collectives of Life, as Danelutto, Pasqualetti and Pelagatti translate it and as they
 * optimise it.
 */
final class Danelutto {
  private static final int TURNS = 16;

  private Danelutto() {}

  static List<Figure> figures() {
    NdArray world = Lockstep.rng(1).random(256, 256).lt(0.3).eval();
    return List.of(
        Figure.of(
                "Life, 16 turns, plain: collectives",
                7 * TURNS,
                life("off", world),
                Events::collectives)
            .derived()
            .noting("7k"),
        Figure.of(
                "Life, 16 turns, optimised: collectives",
                2 * TURNS + 2,
                life("on", world),
                Events::collectives)
            .derived()
            .noting("2k + 2"));
  }

  private static Trial life(String optimiser, NdArray world) {
    List<NdArray> last =
        Lockstep.iterate(world, Lockstep.ones(DType.BOOL))
            .times(TURNS)
            .until(state -> state.get(1).not())
            .applyAll(state -> {
              NdArray alive = state.getFirst();
              NdArray count = alive.window(3, 3).border(Border.ZERO).sum();
              NdArray next = count.eq(3).or(alive.and(count.eq(4)));
              return List.of(next, next.ne(alive).any());
            });
    return Trial.on("mesh:16,layout=squares,window=halo,optimiser=" + optimiser, last.getFirst());
  }
}
