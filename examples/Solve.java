// Solves A x = A·1, whose answer is known to be all ones, and plots how the residual falls.
//
//     ./lockstep run examples/Solve.java [FILE.mtx [OUT.png]]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;
import dev.lockstep.sparse.*;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;

static final int WIDTH = 800;
static final int HEIGHT = 480;

/** A mesh of resistors, with a small leak at each point, which makes it positive definite. */
SparseMatrix generated() {
  SparseMatrix mesh = Meshes.rewired(100, 4, 0.001, 1);
  SparseMatrix links = mesh.plus(mesh.transpose());
  long size = links.height();
  NdArray diagonal = links.matmul(ones(size)).plus(rng(2).uniform(0, 0.01, size));
  return SparseMatrix.ofDiagonals(size, size, Map.of(0, diagonal)).minus(links);
}

/** Logarithms against steps, with a rule at each whole number. */
NdArray plot(double[] logs, int bottom, int top) {
  System.setProperty("java.awt.headless", "true");
  BufferedImage image = Pictures.toImage(full(DType.U8, 255, HEIGHT, WIDTH, 3));
  Graphics2D pen = image.createGraphics();
  pen.setColor(Color.LIGHT_GRAY);
  for (int rule = 1; rule < top - bottom; rule++) {
    pen.drawLine(0, HEIGHT * rule / (top - bottom), WIDTH, HEIGHT * rule / (top - bottom));
  }
  Path2D curve = new Path2D.Double();
  curve.moveTo(0, HEIGHT * (top - logs[0]) / (top - bottom));
  for (int step = 1; step < logs.length; step++) {
    curve.lineTo(
        WIDTH * (step / (logs.length - 1.0)), HEIGHT * (top - logs[step]) / (top - bottom));
  }
  pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
  pen.setStroke(new BasicStroke(3, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
  pen.setColor(new Color(50, 110, 220));
  pen.draw(curve);
  pen.dispose();
  return Pictures.toArray(image);
}

void main(String[] args) throws IOException {
  SparseMatrix given = args.length > 0 ? MatrixMarket.read(Path.of(args[0])) : generated();
  Path out = Path.of(args.length > 1 ? args[1] : "solve.png");
  SparseMatrix a = given.astype(DType.F64).prepared();
  IO.println(a.explain());

  Solver solver = Solver.of(a);
  NdArray b = a.matmul(ones(a.width()));
  boolean symmetric = a.minus(a.transpose()).count() == 0;
  Solution solution = symmetric ? solver.conjugateGradients(b) : solver.bicgstab(b);
  IO.println(solution);
  // A small residual need not mean a small error, if the matrix is nearly singular.
  double error = abs(solution.lastIterate().minus(1)).max().getDouble();
  IO.println(String.format(Locale.ROOT, "the largest error in x is %.3g", error));

  // An exact answer's residual is 0 and a breakdown's is NaN. They go to the plot's ends.
  NdArray residuals = solution.residuals();
  NdArray logs = clip(where(isnan(residuals), 16, log10(residuals)), -16, 16);
  int bottom = (int) Math.ceil(logs.min().getDouble()) - 1;
  int top = (int) Math.floor(logs.max().getDouble()) + 1;
  ArrayFiles.write(out, plot(logs.toDoubleArray(), bottom, top));
  IO.println(
      "wrote %s, whose plot runs from 1e%d to 1e%d in powers of ten".formatted(out, bottom, top));
}
