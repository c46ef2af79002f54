package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel.Piece;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the kernels for a matrix product. Whatever computes its operands fuses into laying them
 * out.
 */
final class ProductLowering {
  private ProductLowering() {}

  static Fused lower(Fuser fuser, Fused left, Fused right, Shape shape) {
    ScalarType type = left.formula().resultType(0);
    if (fuser.chooser.isForDevice()) {
      Buffer result = fuser.newBuffer(type, shape);
      fuser.add(new Kernel.Product(stored(fuser, left), stored(fuser, right), List.of(result)));
      return Fused.whole(result);
    }
    Buffer panels = panels(fuser, right, type);
    Buffer result =
        fuser.newBuffer(type, shape.with(2, panels.shape().extent(1) * panels.shape().extent(3)));
    fuser.add(
        new Kernel.Product(
            rows(fuser, left), Operand.whole(panels, type.range()), List.of(result)));
    return Fused.whole(result).view(Affine.identity(3), shape);
  }

  /** Where it lies, if each row is consecutive there. */
  private static Operand rows(Fuser fuser, Fused left) {
    Operand source = stored(fuser, left);
    return source.layout().stride(2) == 1 || source.layout().isDense()
        ? source
        : filled(fuser, left);
  }

  private static Operand stored(Fuser fuser, Fused value) {
    Operand source = value.isCopy() ? value.operands().getFirst() : null;
    return source != null && source.buffer() != null ? source : filled(fuser, value);
  }

  private static Operand filled(Fuser fuser, Fused value) {
    return Operand.whole(fuser.fill(value), value.formula().resultRange(0));
  }

  private static Buffer panels(Fuser fuser, Fused right, ScalarType type) {
    long panel = Kernel.Product.panel(type);
    long columns = right.shape().extent(2);
    long whole = columns / panel;
    Shape shape =
        Shape.of(
            right.shape().extent(0), Math.ceilDiv(columns, panel), right.shape().extent(1), panel);
    Layout dense = Layout.dense(shape);
    List<Affine.Move> moves =
        List.of(
            new Affine.Move(0, 1),
            new Affine.Move(2, panel),
            new Affine.Move(1, 1),
            new Affine.Move(2, 1));
    Piece all = new Piece(right.view(Affine.of(3, moves), shape), dense);
    List<Piece> pieces = new ArrayList<>();
    if (whole > 0) {
      pieces.add(all.along(1, 0, 1, whole));
    }
    if (columns % panel > 0) {
      Piece last = all.along(1, whole, 1, 1);
      Layout spare = last.along(3, columns % panel, 1, panel - columns % panel).place();
      pieces.add(last.along(3, 0, 1, columns % panel));
      pieces.add(new Piece(Fused.zeros(spare.shape(), List.of(type)), spare));
    }
    Buffer buffer = fuser.newBuffer(type, shape);
    fuser.add(new Kernel.Elementwise(pieces, List.of(buffer)));
    return buffer;
  }
}
