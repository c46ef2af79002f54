package dev.lockstep.io;

import dev.lockstep.Complex;
import dev.lockstep.ComplexSparse;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;

/** One thing that a file holds. */
sealed interface Part {
  record Real(NdArray array) implements Part {}

  record Complexes(Complex array) implements Part {}

  record Sparse(SparseMatrix matrix) implements Part {}

  record SparseComplexes(ComplexSparse matrix) implements Part {}

  /**
   * Something that is an error only if it is asked for, such as a column of text.
   *
   * @param problem the rest of a sentence that starts with the file's name
   */
  record Refused(String problem) implements Part {}
}
