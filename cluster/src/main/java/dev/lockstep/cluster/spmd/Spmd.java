package dev.lockstep.cluster.spmd;

import dev.lockstep.graph.Storage;
import java.util.List;

/**
 * A program for many processors.
 *
 * @param inputs for each slot, and then for each constant
 * @param constants that the bodies of routines brought with them
 */
public record Spmd(
    int processors,
    List<Variable> inputs,
    List<Storage> constants,
    List<Instruction> instructions,
    List<Variable> outputs) {}
