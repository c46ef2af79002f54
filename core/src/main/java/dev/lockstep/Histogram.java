package dev.lockstep;

/**
 * Counts, or sums of weights, between edges. A bin holds its lower edge, and the last its upper
 * too.
 *
 * @param edges one more than there are bins
 */
public record Histogram(NdArray counts, NdArray edges) {}
