package dev.lockstep;

/**
 * Distinct keys in rising order, with a value for each.
 *
 * @param count a 0-d i64 array. If a capacity was given, zeros follow that many keys and values
 */
public record Groups(NdArray keys, NdArray values, NdArray count) {}
