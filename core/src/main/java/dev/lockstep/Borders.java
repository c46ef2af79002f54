package dev.lockstep;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Lim's region labelling, as Steele tells it. The sides of pixels that face another value, or the
 * image's edge, link up into loops. Pointer doubling finds each loop's least pixel, and a copy-scan
 * carries that along each row into the region.
 *
 * <p>The loop around a hole does not pass the region's first pixel. But its least pixel is in the
 * row above the hole, where the scan brings in an earlier loop's, so following those ends there.
 */
final class Borders {
  /** Side {@code s} of pixel {@code p} is node {@code 4p + s}. */
  static final int SIDES = 4;

  /** The way out through each side, clockwise from the top. Along a side is the next one's way. */
  private static final long[][] OUTWARDS = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

  private static final int LEFT = 3;

  private Borders() {}

  /** For each pixel, the least row-major index in its region of equal values. */
  static NdArray firstPixels(NdArray image, boolean full) {
    List<NdArray> successors =
        IntStream.range(0, SIDES).mapToObj(side -> successors(image, side, full)).toList();
    NdArray loops = Pointers.cycles(Lockstep.stack(successors, 2).flatten()).astype(DType.I32);
    NdArray least =
        loops
            .reshape(image.shape(0), image.shape(1), SIDES)
            .get(Slice.ELLIPSIS, Slice.at(LEFT))
            .floorDiv(SIDES);
    NdArray carried = least.fillForward(Labelling.continues(image, OUTWARDS[LEFT]).not(), 1);
    return Views.reshape(Doubling.toEnds(carried.flatten()).nodes(), image.extents());
  }

  /** The next side clockwise around the region; or the side itself, if it is on no border. */
  private static NdArray successors(NdArray image, int side, boolean full) {
    long[] out = OUTWARDS[side];
    long[] along = OUTWARDS[(side + 1) % SIDES];
    long[] corner = {out[0] + along[0], out[1] + along[1]};
    NdArray straight = Labelling.continues(image, along);
    NdArray diagonal = Labelling.continues(image, corner);
    NdArray next =
        Lockstep.where(
            full ? diagonal : diagonal.and(straight),
            node(image, corner, side + SIDES - 1),
            Lockstep.where(straight, node(image, along, side), node(image, new long[2], side + 1)));
    return Lockstep.where(Labelling.continues(image, out), node(image, new long[2], side), next);
  }

  private static NdArray node(NdArray image, long[] step, int side) {
    return Doubling.nodes(image)
        .times(SIDES)
        .plus((step[0] * image.shape(1) + step[1]) * SIDES + side % SIDES);
  }
}
