package dev.lockstep;

import dev.lockstep.graph.HeapStorage;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks what a sparse matrix is made from. */
final class SparseInput {
  private static final String NAME = "sparse matrix";

  private SparseInput() {}

  static Entries coordinates(
      long height, long width, NdArray rows, NdArray columns, NdArray values) {
    if (Math.min(height, width) < 0 || Math.max(height, width) >= HeapStorage.MAX_LENGTH) {
      throw Errors.argument(
          NAME,
          "the extents of [%d, %d] must be from 0 to below %d"
              .formatted(height, width, HeapStorage.MAX_LENGTH));
    }
    if (!rows.extents().equals(columns.extents())
        || (values.ndim() > 0 && !values.extents().equals(rows.extents()))) {
      throw Errors.argument(
          NAME,
          "rows, columns and values have the unequal shapes %s, %s and %s"
              .formatted(rows.extents(), columns.extents(), values.extents()));
    }
    Sparsity.Sorted sorted =
        Sparsity.sort(
            (int) height,
            (int) width,
            indices("row", rows, height),
            indices("column", columns, width));
    return Entries.of(sorted, Views.broadcastTo(NAME, known(values), rows.extents()));
  }

  static Entries compressedRows(long width, NdArray offsets, NdArray columns, NdArray values) {
    int[] starts = indices("offset", offsets, columns.size() + 1);
    if (starts.length == 0
        || starts[0] != 0
        || starts[starts.length - 1] != columns.size()
        || IntStream.range(1, starts.length).anyMatch(row -> starts[row] < starts[row - 1])) {
      throw Errors.argument(
          NAME, "the offsets must rise from 0 to the %d entries".formatted(columns.size()));
    }
    int[] rows = new Sparsity(0, starts, new int[(int) columns.size()]).rows();
    return coordinates(starts.length - 1, width, Lockstep.wrap(rows), columns, values);
  }

  static Entries diagonals(long height, long width, Map<Integer, NdArray> diagonals) {
    NdArray none = Lockstep.arange(0);
    List<NdArray> rows = new ArrayList<>(List.of(none));
    List<NdArray> columns = new ArrayList<>(List.of(none));
    List<NdArray> values =
        new ArrayList<>(diagonals.isEmpty() ? List.of(Lockstep.zeros(0)) : List.of());
    ScalarType type =
        diagonals.isEmpty() ? ScalarType.F64 : Promotion.common(List.copyOf(diagonals.values()));
    diagonals.forEach((distance, given) -> {
      long first = Math.max(0, -(long) distance);
      long length = Math.max(0, Math.min(height, width - distance) - first);
      if (given.ndim() > 1 || (given.ndim() == 1 && given.size() != length)) {
        throw Errors.argument(
            NAME,
            "diagonal %d has %d elements, not shape %s"
                .formatted(distance, length, given.extents()));
      }
      rows.add(Lockstep.arange(first, first + length));
      columns.add(rows.getLast().plus(distance));
      values.add(Promotion.assigned(NAME, given, type).broadcastTo(length));
    });
    return coordinates(
        height,
        width,
        Lockstep.concatenate(rows, 0),
        Lockstep.concatenate(columns, 0),
        Lockstep.concatenate(values, 0));
  }

  static Entries dense(NdArray matrix) {
    if (matrix.ndim() != 2) {
      throw Errors.argument(NAME, "shape " + matrix.extents() + " is no matrix");
    }
    NdArray positions = known(matrix).eval().flatnonzero().eval();
    long width = Math.max(1, matrix.shape(1));
    return coordinates(
        matrix.shape(0),
        matrix.shape(1),
        positions.floorDiv(width),
        positions.rem(width),
        matrix.flatten().take(positions));
  }

  static NdArray known(NdArray x) {
    if (x.value().isTraced()) {
      throw Errors.argument(
          NAME,
          "its entries are needed at once, so they cannot depend on a compiled function's or a loop's arguments");
    }
    return Elementwise.cast(x, x.type());
  }

  private static int[] indices(String kind, NdArray given, long extent) {
    if (given.ndim() != 1 || (!given.type().isInteger() && given.size() > 0)) {
      throw Errors.argument(
          NAME,
          "the %ss must be a vector of integers, not %s %s"
              .formatted(kind, given.type(), given.extents()));
    }
    NdArray outside = known(given).eval().lt(0).or(given.ge(extent));
    if (outside.any().getBoolean()) {
      long at = outside.argmax().getLong();
      throw Errors.argument(
          NAME,
          "the %s %d at index %d is not from 0 to below %d"
              .formatted(kind, given.getLong(at), at, extent));
    }
    return given.astype(DType.I32).toIntArray();
  }
}
