package dev.lockstep;

/**
 * What {@link Images#measure} finds. Row {@code i} is the region with label {@code i + 1}, and
 * there is a column for each axis. A label that does not occur has no area, a NaN centroid and a
 * box of zeros.
 *
 * @param area the count of elements, as I64
 * @param centroid the mean index, as F64
 * @param start the least index, as I64
 * @param stop one past the greatest index, so that the two slice out the bounding box
 */
public record Measurements(NdArray area, NdArray centroid, NdArray start, NdArray stop) {
  /** The number of rows. */
  public long count() {
    return area.size();
  }
}
