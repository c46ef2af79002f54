// Draws the Mandelbrot set with plain Java methods, which become vector kernels.
//
//     ./lockstep run examples/Mandelbrot.java [OUT.png]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.ArrayFiles;

static final int MAX_STEPS = 500;

record Complex(double re, double im) {
  Complex squaredPlus(Complex c) {
    return new Complex(re * re - im * im + c.re, 2 * re * im + c.im);
  }

  double norm() {
    return re * re + im * im;
  }
}

/** The steps until z escapes, with a fraction that smooths the bands; zero inside the set. */
double escapeTime(double re, double im) {
  Complex c = new Complex(re, im);
  Complex z = c;
  int steps = 1;
  while (z.norm() < 256 && steps < MAX_STEPS) {
    z = z.squaredPlus(c);
    steps++;
  }
  return steps == MAX_STEPS ? 0 : steps + 4 - Math.log(Math.log(z.norm())) / Math.log(2);
}

NdArray picture(int height, int width) {
  NdArray times =
      map(linspace(-2.3, 0.9, width), linspace(1.2, -1.2, height).expandDims(1), this::escapeTime);
  NdArray phases = array(3.0, 3.5, 4.0);
  return map(
      DType.U8,
      times.expandDims(2),
      phases,
      (time, phase) -> time == 0 ? 0 : 127 + 127 * Math.cos(phase + 0.15 * time));
}

void main(String[] args) throws IOException {
  Path out = Path.of(args.length > 0 ? args[0] : "mandelbrot.png");
  NdArray picture = picture(1200, 1600);
  IO.println(picture.explain());
  ArrayFiles.write(out, picture);
  IO.println("wrote " + out);
}
