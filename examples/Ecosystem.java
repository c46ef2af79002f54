// Two plants, a parasite and a virus in a prevailing wind, after Maniatty, Szymanski and Sinharoy,
// "Efficiency of Data Alignment on Maspar". The paper gives the species and the offset windows, but
// no transition rules or rates. These are our own, chosen so that all four species survive.
//
//     ./lockstep run examples/Ecosystem.java [IN [OUT.png]]
//
// IN holds the first state of each site, from 0 to 8. OUT shows the last field and the densities.

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;
import dev.lockstep.io.*;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;

// A site is empty, or holds either plant with or without each of the two pests: nine states.
static final int EMPTY = 0;
static final int ALPHA = 1;
static final int BETA = 5;
static final int PARASITE = 1;
static final int VIRUS = 2;

static final int SPAN = 100;
static final int MAX_STEPS = 5000;

record Field(NdArray alpha, NdArray beta, NdArray parasite, NdArray virus) {
  static Field of(NdArray states) {
    NdArray pests = maximum(states.minus(1), 0);
    return new Field(
        states.ge(ALPHA).and(states.lt(BETA)),
        states.ge(BETA),
        pests.and(PARASITE).ne(0),
        pests.and(VIRUS).ne(0));
  }

  NdArray densities() {
    return stack(alpha.mean(), beta.mean(), parasite.mean(), virus.mean());
  }
}

/** The share of nearby sites. The wind is from the west, so most of the window lies that way. */
NdArray near(NdArray sites, int rows, int columns, int upwind) {
  return sites.window(rows, columns).offset(rows / 2, upwind).border(Border.WRAP).mean();
}

/** The dice hold three uniform numbers for each site: for its plant, parasite and virus. */
NdArray step(NdArray states, NdArray dice) {
  Field now = Field.of(states);
  NdArray fate = dice.get(0);

  // Alpha sets more seed, and beta's lighter seed flies further.
  NdArray alphaSeeds = near(now.alpha(), 5, 7, 5).times(0.40);
  NdArray betaSeeds = near(now.beta(), 3, 15, 12).times(0.20);
  NdArray seedling =
      where(fate.lt(alphaSeeds), ALPHA, where(fate.lt(alphaSeeds.plus(betaSeeds)), BETA, EMPTY));

  // Parasites turn to beta only where no alpha is at hand, and only they carry the virus.
  NdArray edible = now.alpha().or(now.alpha().window(5, 5).border(Border.WRAP).any().not());
  NdArray attacked = edible.and(dice.get(1).lt(near(now.parasite(), 8, 8, 6).times(0.6)));
  NdArray infected = dice.get(2).lt(near(now.parasite().and(now.virus()), 5, 9, 7).times(0.7));
  NdArray survivor =
      where(now.alpha(), ALPHA, BETA)
          .plus(where(now.parasite().or(attacked), PARASITE, 0))
          .plus(where(now.virus().or(infected), VIRUS, 0));

  NdArray risk = where(now.parasite(), 0.12, 0.03).plus(where(now.virus(), 0.02, 0));
  return where(states.eq(EMPTY), seedling, where(fate.lt(risk), EMPTY, survivor)).astype(DType.I8);
}

/** Whether each density's mean over the last span of steps is close to that of the span before. */
boolean isSteady(List<double[]> history) {
  if (history.size() % SPAN != 0 || history.size() < 2 * SPAN) {
    return false;
  }
  NdArray means = table(history).get(Slice.from(-2 * SPAN)).reshape(2, SPAN, 4).mean(1);
  return allclose(means.get(0), means.get(1), 0, 0.003);
}

NdArray table(List<double[]> history) {
  return array(history.toArray(double[][]::new));
}

static final List<String> SPECIES = List.of("alpha", "beta", "parasite", "virus");
static final List<String> COLOUR_NAMES = List.of("green", "blue", "orange", "purple");
static final int[][] COLOURS = {{40, 160, 70}, {50, 110, 220}, {245, 150, 20}, {150, 40, 150}};
static final int SIDE = 512;

/** The field at the plot's height. A virus hides a parasite, which hides its plant. */
NdArray portrait(NdArray states) {
  NdArray rows = arange(SIDE).times(states.shape(0)).floorDiv(SIDE);
  NdArray columns = arange(SIDE).times(states.shape(1)).floorDiv(SIDE);
  Field field = Field.of(states.take(rows, 0).take(columns, 1).expandDims(2));
  List<NdArray> layers = List.of(field.alpha(), field.beta(), field.parasite(), field.virus());
  NdArray picture = scalar(255);
  for (int i = 0; i < layers.size(); i++) {
    picture = where(layers.get(i), array(COLOURS[i]), picture);
  }
  return picture.astype(DType.U8);
}

/** Densities from 0 to 1 against time, with a rule at each tenth. */
NdArray plot(List<double[]> history) {
  System.setProperty("java.awt.headless", "true");
  BufferedImage image = Pictures.toImage(full(DType.U8, 255, SIDE, 2 * SIDE, 3));
  Graphics2D pen = image.createGraphics();
  pen.setColor(Color.LIGHT_GRAY);
  for (int tenth = 1; tenth < 10; tenth++) {
    pen.drawLine(0, SIDE * tenth / 10, 2 * SIDE, SIDE * tenth / 10);
  }
  pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
  pen.setStroke(new BasicStroke(3, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
  for (int i = 0; i < COLOURS.length; i++) {
    Path2D curve = new Path2D.Double();
    curve.moveTo(0, SIDE * (1 - history.getFirst()[i]));
    for (int t = 1; t < history.size(); t++) {
      curve.lineTo(2.0 * SIDE * t / (history.size() - 1), SIDE * (1 - history.get(t)[i]));
    }
    pen.setColor(new Color(COLOURS[i][0], COLOURS[i][1], COLOURS[i][2]));
    pen.draw(curve);
  }
  pen.dispose();
  return Pictures.toArray(image);
}

NdArray read(Path file) throws IOException {
  NdArray states = ArrayFiles.read(file);
  if (states.ndim() != 2
      || states.size() == 0
      || clip(round(states), 0, 8).ne(states).any().getBoolean()) {
    throw new IllegalArgumentException(file + " must hold a grid of whole numbers from 0 to 8");
  }
  return states;
}

/** A thin sowing, with every state in it. */
NdArray sown(RandomArrays random) {
  return where(random.random(256, 256).lt(0.05), random.integers(1, 9, 256, 256), EMPTY);
}

void main(String[] args) throws IOException {
  RandomArrays random = rng(1);
  NdArray states = (args.length > 0 ? read(Path.of(args[0])) : sown(random)).astype(DType.I8);
  Path out = Path.of(args.length > 1 ? args[1] : "ecosystem.png");

  // A plain loop, because iterate traces its step once and would throw the same dice every time.
  Compiled step = compile((field, dice) -> step(field, dice));
  List<double[]> history = new ArrayList<>();
  while (history.size() < MAX_STEPS && !isSteady(history)) {
    history.add(Field.of(states).densities().toDoubleArray());
    states =
        step.apply(states, random.random(DType.F32, 3, states.shape(0), states.shape(1))).eval();
  }

  IO.println(
      (isSteady(history) ? "steady" : "still changing") + " after " + history.size() + " steps");
  double[] densities = table(history).get(Slice.from(-SPAN)).mean(0).toDoubleArray();
  for (int i = 0; i < densities.length; i++) {
    IO.println(
        String.format(
            Locale.ROOT, "%-8s  %.3f  %s", SPECIES.get(i), densities[i], COLOUR_NAMES.get(i)));
  }
  ArrayFiles.write(out, concatenate(List.of(portrait(states), plot(history)), 1));
  IO.println("wrote " + out + ", whose plot runs from 0 to 1 in tenths");
}
