package dev.lockstep;

import dev.lockstep.graph.Shape;
import java.util.Arrays;
import java.util.List;

/** Lays an array out as NumPy's {@code print} does with its default options. */
final class Printer {
  private static final int THRESHOLD = 1000;
  private static final int EDGE = 3;
  private static final int LINE_WIDTH = 75;

  /** Even a summary of an array with many axes could fill the heap. */
  private static final int MAX_SHOWN = 1 << 20;

  private final Shape shown;
  private final boolean[] cut;
  private final List<String> cells;
  private final StringBuilder text = new StringBuilder();
  private int next;
  private int lineStart;

  private Printer(Shape shown, boolean[] cut, List<String> cells) {
    this.shown = shown;
    this.cut = cut;
    this.cells = cells;
  }

  static String print(NdArray x) {
    if (x.size() == 0) {
      return "[]";
    }
    if (!x.value().isTraced() && Retention.isModest(x.value())) {
      x.eval();
    }
    NdArray shown = x;
    boolean[] cut = new boolean[x.ndim()];
    for (int axis = 0; axis < cut.length && x.size() > THRESHOLD; axis++) {
      cut[axis] = x.shape(axis) > 2 * EDGE;
      if (cut[axis]) {
        shown = edges(shown, axis);
      }
    }
    if (x.value().isTraced() || shown.size() > MAX_SHOWN) {
      return x.dtype() + " " + x.extents();
    }
    List<String> cells = cells(shown);
    if (x.ndim() == 0) {
      return cells.getFirst();
    }
    Printer printer = new Printer(shown.extents(), cut, cells);
    printer.block(0);
    return printer.text.toString();
  }

  /** Both ends of an axis through one view, so that nothing between them is computed. */
  private static NdArray edges(NdArray x, int axis) {
    return Views.reshape(
        Views.runs(x, axis, 2, x.shape(axis) - EDGE, EDGE), x.extents().with(axis, 2 * EDGE));
  }

  private static List<String> cells(NdArray shown) {
    if (shown.dtype().isFloat()) {
      boolean single = shown.dtype() == DType.F32;
      double[] values = shown.toDoubleArray();
      return shown.ndim() == 0
          ? List.of(FloatText.alone(values[0], single))
          : FloatText.aligned(values, single);
    }
    boolean bool = shown.dtype() == DType.BOOL;
    List<String> cells =
        Arrays.stream(shown.toLongArray())
            .mapToObj(n -> bool ? (n == 0 ? "False" : "True") : Long.toString(n))
            .toList();
    int width = bool && shown.ndim() > 0 ? "False".length() : FloatText.widest(cells);
    return cells.stream().map(cell -> FloatText.rightAligned(cell, width)).toList();
  }

  private void block(int axis) {
    text.append('[');
    for (int i = 0; i < shown.extent(axis); i++) {
      if (cut[axis] && i == EDGE) {
        separate(axis, "...");
        text.append("...");
      }
      if (i > 0) {
        separate(axis, cells.get(next));
      }
      if (axis == shown.rank() - 1) {
        text.append(cells.get(next++));
      } else {
        block(axis + 1);
      }
    }
    text.append(']');
  }

  private void separate(int axis, String word) {
    int newlines = shown.rank() - 1 - axis;
    if (newlines == 0
        && text.length() - lineStart + 1 + word.length() <= LINE_WIDTH - shown.rank()) {
      text.append(' ');
      return;
    }
    while (text.charAt(text.length() - 1) == ' ') {
      text.setLength(text.length() - 1);
    }
    lineStart = text.repeat('\n', Math.max(newlines, 1)).length();
    text.repeat(' ', axis + 1);
  }
}
