package dev.lockstep;

import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** NumPy's rules for the shapes of products, each of which is a {@link Contraction}. */
final class Products {
  private Products() {}

  static NdArray matmul(NdArray a, NdArray b) {
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw mismatch("matmul", a, b, "a 0-d array is no vector; use times");
    }
    NdArray left = a.ndim() == 1 ? a.expandDims(0) : a;
    NdArray right = b.ndim() == 1 ? b.expandDims(1) : b;
    if (left.shape(-1) != right.shape(-2)) {
      throw mismatch(
          "matmul",
          a,
          b,
          "rows of %d meet columns of %d".formatted(left.shape(-1), right.shape(-2)));
    }
    left = left.expandDims(-1);
    right = right.expandDims(-3);
    if (left.extents().broadcast(right.extents()) == null) {
      throw mismatch("matmul", a, b, "their batches do not broadcast together");
    }
    NdArray product = contract(left, right, -2);
    product = a.ndim() == 1 ? product.squeeze(-2) : product;
    return b.ndim() == 1 ? product.squeeze(-1) : product;
  }

  static NdArray vecdot(NdArray a, NdArray b) {
    if (a.ndim() == 0
        || b.ndim() == 0
        || a.shape(-1) != b.shape(-1)
        || a.extents().broadcast(b.extents()) == null) {
      throw mismatch(
          "vecdot", a, b, "the last axes must be equally long, and the others broadcast");
    }
    return contract(a, b, -1);
  }

  static NdArray outer(NdArray a, NdArray b) {
    return a.flatten().expandDims(1).times(b.flatten());
  }

  private static NdArray contract(NdArray a, NdArray b, int fromEnd) {
    ScalarType type = Promotion.common(a.type(), b.type());
    int rank = Math.max(a.ndim(), b.ndim());
    return new Contraction(
            Views.withRank(Elementwise.cast(a, type), rank),
            Views.withRank(Elementwise.cast(b, type), rank),
            List.of(rank + fromEnd))
        .result();
  }

  private static IllegalArgumentException mismatch(String name, NdArray a, NdArray b, String why) {
    return Errors.argument(
        name, "shapes %s and %s do not fit: %s".formatted(a.extents(), b.extents(), why));
  }
}
