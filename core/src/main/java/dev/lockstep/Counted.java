package dev.lockstep;

/**
 * Values with a count that depends on the data.
 *
 * @param count a 0-d i64 array, which says how many of the values come first
 */
public record Counted(NdArray values, NdArray count) {}
