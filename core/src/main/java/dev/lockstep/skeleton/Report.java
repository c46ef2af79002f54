package dev.lockstep.skeleton;

/**
 * How a run of a skeleton went.
 *
 * @param workers how many stages it last chose to run at once
 * @param threads for each of them
 * @param explain the stages' times, the choice, and its prediction beside the measurement
 */
public record Report(long inputs, int workers, int threads, String explain) {}
