package dev.lockstep;

/** A complex sparse matrix, as a pair of real ones of one shape. */
public record ComplexSparse(SparseMatrix re, SparseMatrix im) {
  public ComplexSparse {
    if (re.height() != im.height() || re.width() != im.width()) {
      throw Errors.argument("complex", "the shapes of %s and %s differ".formatted(re, im));
    }
  }

  public Complex matmul(Complex x) {
    return new Complex(
        re.matmul(x.re()).minus(im.matmul(x.im())), re.matmul(x.im()).plus(im.matmul(x.re())));
  }

  public ComplexSparse conjTranspose() {
    return new ComplexSparse(re.transpose(), im.transpose().times(-1));
  }

  public Complex toDense() {
    return new Complex(re.toDense(), im.toDense());
  }
}
