// Finds the bearings of sources from a line of sensors. The power from each bearing is a quadratic
// form sᴴ R s, with one matrix for many vectors: the problem of Siegel's section 8.
//
//     ./lockstep run examples/Beamform.java

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;

static final int SENSORS = 16;
static final int SNAPSHOTS = 2000;
static final int BEAMS = 3601;

// In degrees from broadside.
static final double[] SOURCES = {-35, 4.5, 42};

/** A row for each bearing: a plane wave's phase at sensors half a wavelength apart. */
Complex steering(NdArray degrees) {
  NdArray delay = sin(degrees.times(Math.PI / 180)).times(Math.PI);
  return Complex.polar(scalar(1), outer(delay, arange(SENSORS)));
}

/** Complex Gaussian noise with a power of 1. */
Complex noise(RandomArrays random, long... shape) {
  return new Complex(
      random.normal(0, Math.sqrt(0.5), shape), random.normal(0, Math.sqrt(0.5), shape));
}

void main() {
  // Each sensor's own noise is as strong as a source.
  RandomArrays random = rng(1);
  Complex heard =
      steering(array(SOURCES))
          .map(part -> part.transpose())
          .matmul(noise(random, SOURCES.length, SNAPSHOTS))
          .plus(noise(random, SENSORS, SNAPSHOTS))
          .eval();
  Complex covariance = heard.matmul(heard.conjTranspose()).map(part -> part.div(SNAPSHOTS));

  NdArray bearings = linspace(-90, 90, BEAMS);
  NdArray power = steering(bearings).quadraticForms(covariance).re().div(SENSORS * SENSORS).eval();

  // Side lobes are peaks too, but far below half of the highest.
  NdArray peaks =
      power.eq(power.window(3).border(Border.WRAP).max()).and(power.gt(power.max().div(2)));
  IO.println(SENSORS + " sensors, " + BEAMS + " beams, sources at " + Arrays.toString(SOURCES));
  for (long beam : peaks.flatnonzero().toLongArray()) {
    IO.println(
        String.format(
            Locale.ROOT,
            "found %6.2f degrees, power %.2f",
            bearings.getDouble(beam),
            power.getDouble(beam)));
  }
}
