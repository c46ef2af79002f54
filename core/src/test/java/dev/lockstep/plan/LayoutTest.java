package dev.lockstep.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Range;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LayoutTest {
  private static Layout strided(Random random, boolean forwards) {
    Shape whole = Shape.of(random.longs(1 + random.nextInt(3), 1, 8).toArray());
    Affine affine = Affine.identity(whole.rank());
    Shape part = whole;
    for (int axis = 0; axis < whole.rank(); axis++) {
      long start = random.nextLong(whole.extent(axis));
      long step = random.nextLong(1, 3) * (forwards || random.nextBoolean() ? 1 : -1);
      affine = affine.with(axis, start, step);
      part =
          part.with(
              axis,
              Math.ceilDiv(step > 0 ? whole.extent(axis) - start : start + 1, Math.abs(step)));
    }
    return Layout.dense(whole).view(affine, part);
  }

  @Property(seed = "1")
  void boundsOfARangeAreExact(@ForAll long seed) {
    Random random = new Random(seed);
    Layout layout = strided(random, false);
    long first = random.nextLong(layout.shape().size());
    long last = random.nextLong(first, layout.shape().size());
    var offsets = LongStream.rangeClosed(first, last).map(layout::offsetAt).summaryStatistics();
    assertThat(layout.offsets(new Range(first, last)))
        .isEqualTo(new Range(offsets.getMin(), offsets.getMax()));
    assertThat(layout.merged().offsetAt(last)).isEqualTo(layout.offsetAt(last));
  }

  @Property(seed = "2")
  void countsTheOffsetsBelowAny(@ForAll long seed, @ForAll @IntRange(max = 350) int offset) {
    Layout layout = strided(new Random(seed), true);
    assertThat(layout.countBelow(offset))
        .isEqualTo(
            LongStream.range(0, layout.shape().size())
                .filter(p -> layout.offsetAt(p) < offset)
                .count());
  }
}
