package dev.lockstep.cluster.spmd;

import java.io.Serializable;

/** All that a network knows of a message. A word is one element. */
public record Transfer(int from, int to, long words, long bytes) implements Serializable {}
