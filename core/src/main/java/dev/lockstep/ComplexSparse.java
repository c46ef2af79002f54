package dev.lockstep;

/**
 * A complex sparse matrix, as a pair of real ones of one shape. They are promoted to one float
 * type.
 */
public record ComplexSparse(SparseMatrix re, SparseMatrix im) {
  public ComplexSparse {
    if (re.height() != im.height() || re.width() != im.width()) {
      throw Errors.argument("complex", "the shapes of %s and %s differ".formatted(re, im));
    }
    DType type = new Complex(Lockstep.zeros(re.dtype()), Lockstep.zeros(im.dtype())).re().dtype();
    re = re.astype(type);
    im = im.astype(type);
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
