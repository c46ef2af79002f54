// Divides a mesh among processors in three ways, and draws the results side by side.
//
//     ./lockstep run examples/Partition.java [GRAPH.mtx COORD.mtx [PARTS [OUT.png]]]
//
// COORD has a row of x and y for each point. The edges that are cut are black.

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Line2D;
import java.awt.image.BufferedImage;

static final int SIDE = 720;
static final int MARGIN = 10;

record Mesh(SparseMatrix graph, NdArray coordinates) {}

/** Rings around a hole, finest at its rim, as around a wing. */
Mesh generated() {
  int spokes = 96;
  long size = 32L * spokes;
  NdArray point = arange(size);
  NdArray ring = point.floorDiv(spokes);
  NdArray inner = arange(size - spokes);
  NdArray from = concatenate(point, inner);
  NdArray to = concatenate(ring.times(spokes).plus(point.plus(1).rem(spokes)), inner.plus(spokes));
  Complex place = Complex.polar(exp(ring.times(0.06)), point.times(2 * Math.PI / spokes));
  return new Mesh(
      SparseMatrix.ofCoordinates(size, size, from, to, scalar(1)),
      stack(List.of(place.re(), place.im()), 1));
}

NdArray draw(Mesh mesh, NdArray parts) {
  NdArray plane = mesh.coordinates().get(":, :2").astype(DType.F64);
  NdArray centred = plane.minus(plane.min(0).plus(plane.max(0)).div(2));
  NdArray scaled = centred.div(maximum(centred.max(), Double.MIN_NORMAL)).times(SIDE / 2 - MARGIN);
  double[][] at = scaled.times(array(1, -1)).plus(SIDE / 2).toNested(double[][].class);
  int[] colours = ColourMaps.labels(parts.plus(1)).times(array(65536, 256, 1)).sum(1).toIntArray();
  int[] part = parts.toIntArray();
  int[] from = mesh.graph().rows().toIntArray();
  int[] to = mesh.graph().columns().toIntArray();

  System.setProperty("java.awt.headless", "true");
  BufferedImage image = Pictures.toImage(full(DType.U8, 255, SIDE, SIDE, 3));
  Graphics2D pen = image.createGraphics();
  pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
  for (int edge = 0; edge < from.length; edge++) {
    int a = from[edge];
    int b = to[edge];
    pen.setColor(part[a] == part[b] ? new Color(colours[a]) : Color.BLACK);
    pen.draw(new Line2D.Double(at[a][0], at[a][1], at[b][0], at[b][1]));
  }
  pen.dispose();
  return Pictures.toArray(image);
}

/** The factor that makes strips and chunks most nearly equal in number. */
int strips(int parts) {
  int strips = (int) Math.sqrt(parts);
  while (strips > 1 && parts % strips != 0) {
    strips--;
  }
  return Math.max(1, strips);
}

void main(String[] args) throws IOException {
  if (args.length == 1) {
    throw new IllegalArgumentException(args[0] + " needs a file of coordinates after it");
  }
  Mesh mesh =
      args.length == 0
          ? generated()
          : new Mesh(
              MatrixMarket.read(Path.of(args[0])), MatrixMarket.read(Path.of(args[1])).toDense());
  int parts = args.length > 2 ? Integer.parseInt(args[2]) : 16;
  Path out = Path.of(args.length > 3 ? args[3] : "partition.png");

  // This file's own class is called Partition too.
  int strips = strips(parts);
  var jagged =
      dev.lockstep.sparse.Partition.jagged(
          mesh.graph(), mesh.coordinates(), strips, parts / strips);
  var dissection =
      dev.lockstep.sparse.Partition.dissection(mesh.graph(), mesh.coordinates(), parts);
  var byEdges = dev.lockstep.sparse.Partition.ofGraph(mesh.graph(), parts);
  IO.println("jagged      " + jagged);
  IO.println("dissection  " + dissection);
  IO.println("graph       " + byEdges);

  List<NdArray> pictures =
      Stream.of(jagged, dissection, byEdges).map(each -> draw(mesh, each.parts())).toList();
  ArrayFiles.write(out, concatenate(pictures, 1));
  IO.println("wrote " + out + ", with those three from left to right");
}
