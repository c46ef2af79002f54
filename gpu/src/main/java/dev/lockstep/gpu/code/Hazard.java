package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in a kernel where the data can be at fault. Kernels report to a record of 64-bit words
 * that start as all ones, and carry on. The first launch to report puts its ticket in the record,
 * and only that launch writes any more.
 */
public sealed interface Hazard {
  int WORDS = 512;
  int TICKET = 0;

  /**
   * Eight words, each the least of {@code position + 1, hazard, part} over all failed checks. The
   * parts make up the two details. So the first bad element wins, without a lock.
   */
  int CHECKS = 1;

  int PART_BITS = 16;
  int HAZARD_BITS = 10;

  /** The hazard of some element for which a lambda would throw, and then its arguments. */
  int CALL = 9;

  record Check(Op.Check check) implements Hazard {}

  /** The host calls the real lambda, to get the real exception. */
  record Call(int result, Buffer function, List<Argument> arguments) implements Hazard {}

  /** A scalar's bits are in the record. A table is named here instead. */
  record Argument(ScalarType type, @Nullable Buffer table) {}
}
