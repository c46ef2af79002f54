package dev.lockstep.scalar;

import java.io.Serializable;
import java.util.List;

/** One step of a {@link Formula}. Its operands are the positions of earlier terms. */
public record Term(Op op, ScalarType type, List<Integer> operands) implements Serializable {}
