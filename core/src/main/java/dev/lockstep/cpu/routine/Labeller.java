package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.Neighbourhood;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.List;

/**
 * Labels regions run by run. Each band of the array joins its own runs, one thread joins the bands
 * at their seams and numbers the sets, and the bands paint their runs.
 */
final class Labeller implements TunedRoutine {
  private static final int BANDS_PER_THREAD = 4;
  private static final int MIN_BAND = 1 << 15;

  private final RunFinder finder;
  private final int width;
  private final int slack;

  /** The array without its last axis, so that each element is a line. */
  private final Shape lines;

  private final long[] strides;

  /** From a line to each earlier one that it touches, along each axis. */
  private final List<long[]> steps;

  Labeller(ScalarType type, Shape shape, boolean full, Loops loops) {
    List<Long> extents = shape.toList();
    this.finder = new RunFinder(type, loops);
    this.width = extents.removeLast().intValue();
    this.slack = full ? 1 : 0;
    this.lines = extents.isEmpty() ? Shape.of(1) : Shape.of(extents);
    this.strides = lines.strides();
    List<long[]> all = Neighbourhood.steps(lines.rank(), full);
    this.steps = all.subList(0, all.size() / 2);
  }

  @Override
  public void run(List<Object> operands, Object result, Team team) {
    Object operand = operands.getFirst();
    int slices = (int) lines.extent(0);
    int slice = (int) strides[0];
    int count =
        Math.clamp(
            lines.size() * width / MIN_BAND,
            1,
            Math.min(slices, BANDS_PER_THREAD * Settings.threads()));
    RunBand[] bands = new RunBand[count];
    team.share(
        count,
        (_, index) -> {
          RunBand band =
              new RunBand(
                  Team.start(slices, count, index) * slice,
                  Team.start(slices, count, index + 1) * slice,
                  width,
                  team);
          RunFinder.Cursor cursor = finder.new Cursor();
          for (int line = band.firstLine; line < band.endLine; line++) {
            band.read(line, operand, cursor);
            join(band, line, band, band.sets);
            band.enrol(line);
          }
          bands[index] = band;
        });
    DisjointSets sets =
        new DisjointSets(Arrays.stream(bands).mapToInt(band -> band.sets.size()).sum());
    for (int index = 0; index < count; index++) {
      RunBand band = bands[index];
      band.base = sets.size();
      sets.addAll(band.sets);
      for (int line = band.firstLine; index > 0 && line < band.firstLine + slice; line++) {
        join(band, line, bands[index - 1], sets);
      }
    }
    int[] numbers = sets.numbers();
    team.share(count, (_, index) -> bands[index].paint(numbers, (int[]) result));
  }

  /** Joins a line to those of its earlier neighbours that lie in {@code other}. */
  private void join(RunBand band, int line, RunBand other, DisjointSets sets) {
    for (long[] step : steps) {
      long earlier = line;
      boolean inside = true;
      for (int axis = 0; axis < step.length; axis++) {
        long index = line / strides[axis] % lines.extent(axis) + step[axis];
        inside &= index >= 0 && index < lines.extent(axis);
        earlier += step[axis] * strides[axis];
      }
      if (inside && earlier >= other.firstLine && earlier < other.endLine) {
        band.join(line, other, (int) earlier, slack, sets);
      }
    }
  }

  @Override
  public String algorithm() {
    return "union-find on runs, in bands";
  }
}
