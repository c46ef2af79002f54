package dev.lockstep.plan;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Recurrence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes the kernel for a scan. It reads its operands twice, so only the cheapest are fused in. */
final class ScanLowering {

  private ScanLowering() {}

  /** Adds the kernel, and gives the results that are wanted. */
  static List<Buffer> lower(Fuser fuser, Step step, Node.Scan scan, List<Integer> wanted) {
    Shape shape = step.shape();
    ScanOrder order = ScanOrder.of(shape, scan);
    List<Fused> operands = fuser.operands(step, shape);
    boolean marksLines = order.tiling() == ScanOrder.Tiling.SHORT_LINES;
    if (marksLines) {
      Fused starts = startsOfLines(shape, scan);
      operands.addFirst(
          scan.segmented()
              ? Fused.combine(
                  shape,
                  List.of(starts, operands.removeFirst()),
                  x -> List.of(x.get(0).or(x.get(1))))
              : starts);
    }
    operands.replaceAll(fuser::plain);
    Fused body = Fused.together(shape, operands);
    Recurrence recurrence =
        Recurrence.of(
            scan.monoid(),
            body.formula().resultTypes(),
            scan.segmented() || marksLines,
            scan.exclusive(),
            order.tiling() == ScanOrder.Tiling.CARRIED,
            wanted);
    List<Buffer> results =
        wanted.stream()
            .map(result -> fuser.newBuffer(scan.monoid().finish().resultType(result), shape))
            .toList();
    fuser.add(new Kernel.Scan(body, recurrence, order, results));
    return results;
  }

  private static Fused startsOfLines(Shape shape, Node.Scan scan) {
    Shape line = shape.select(List.of(scan.axis()));
    List<Affine.Move> moves = new ArrayList<>(Collections.nCopies(shape.rank(), Affine.Move.NONE));
    moves.set(scan.axis(), new Affine.Move(0, scan.reverse() ? -1 : 1));
    Affine along = new Affine(List.of(scan.reverse() ? line.size() - 1 : 0), moves);
    return Fused.combine(
        shape, List.of(Fused.positions(line).view(along, shape)), x -> List.of(x.getFirst().eq(0)));
  }
}
