package dev.lockstep.stream;

import dev.lockstep.box.Box;
import dev.lockstep.box.Cone;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Shape;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Cuts a pass into boxes, by how much its operands need for each. */
final class Cutter {
  /** A larger box is taken if that saves this share of the work. */
  private static final double WORTH_GROWING = 0.15;

  // A tile's rows, and the elements in each. Shorter runs would take too many writes.
  private static final int BAND = 256;
  private static final int RUN = 8192;

  private final Streaming plan;
  private final List<Integer> operands;
  private final IntPredicate isLeaf;
  private final double budget;

  /** The operands are broadcast to {@code shape}. */
  Cutter(Streaming plan, List<Integer> operands, IntPredicate isLeaf, Shape shape) {
    this.plan = plan;
    this.operands = operands;
    this.isLeaf = isLeaf;
    double chosen = plan.limits.box();
    double least = Double.POSITIVE_INFINITY;
    for (double bytes = chosen; bytes <= plan.limits.largestBox(); bytes *= 2) {
      Box sample = Box.whole(shape);
      while (sample.size() > 1 && bytes(sample, Math::max) > bytes) {
        sample = halves(sample, _ -> true).get(sample.size() == shape.size() ? 1 : 0);
      }
      double each =
          (bytes(sample, Double::sum) + rows(sample) * plan.limits.box() / 4096)
              / (double) sample.size();
      if (each < least * (1 - WORTH_GROWING)) {
        chosen = Math.max(bytes, Math.min(plan.limits.largestBox(), bytes(sample, Math::max)));
        least = each;
      }
    }
    this.budget = chosen;
  }

  Cone cone(Box box) {
    return Cone.below(plan.program, operands, box, isLeaf);
  }

  /** Over the boxes of its steps, apart from whole arrays that are in the heap anyway. */
  private double bytes(Box box, DoubleBinaryOperator combine) {
    double bytes = (double) box.size();
    for (Map.Entry<Integer, List<Box>> each : cone(box).boxes().entrySet()) {
      Program.Step step = plan.program.step(each.getKey());
      for (Box own : each.getValue()) {
        boolean isThere =
            isLeaf.test(each.getKey())
                && own.size() == step.shape().size()
                && (plan.isHeld(step) || plan.isTable(each.getKey()));
        bytes =
            isThere
                ? bytes
                : combine.applyAsDouble(bytes, (double) own.size() * step.type().bytes());
      }
    }
    return bytes;
  }

  /** That are read, each of which costs a seek. */
  private double rows(Box box) {
    return cone(box).boxes().entrySet().stream()
        .filter(each -> isLeaf.test(each.getKey()))
        .flatMap(each ->
            each.getValue().stream()
                .filter(own ->
                    own.rank() > 1
                        && own.extent(own.rank() - 1)
                            < plan.program.step(each.getKey()).shape().extent(own.rank() - 1)))
        .mapToDouble(own -> (double) own.size() / (double) own.extent(own.rank() - 1))
        .sum();
  }

  boolean fits(Box box) {
    return (double) box.size() <= budget && bytes(box, Math::max) <= budget;
  }

  /**
   * For a step whose boxes may come in any order. Where a halo has made the boxes large, bands of
   * many rows are cut across, which keeps them in cache.
   */
  Iterator<Box> inAnyOrder(Shape shape) {
    int last = shape.rank() - 1;
    if (budget <= plan.limits.box() || last < 1 || shape.extent(last) < 2 * RUN) {
      return boxes(Box.whole(shape), _ -> true, this::fits, false);
    }
    Iterator<Box> bands =
        boxes(
            Box.whole(shape),
            axis -> axis < last,
            band -> fits(band.with(last, 0, RUN)) && band.size() / band.extent(last) <= BAND,
            false);
    Predicate<Box> isSmall = box -> box.extent(last) <= RUN && fits(box);
    return Stream.generate(() -> bands.hasNext() ? bands.next() : null)
        .takeWhile(Objects::nonNull)
        .<Box>mapMulti((band, each) ->
            boxes(band, axis -> axis == last, isSmall, false).forEachRemaining(each))
        .iterator();
  }

  /** Along the first of the allowed axes that is longer than 1; or else the box itself. */
  private static List<Box> halves(Box box, IntPredicate allowed) {
    for (int axis = 0; axis < box.rank(); axis++) {
      if (box.extent(axis) > 1 && allowed.test(axis)) {
        // Whole powers of two give few different shapes, and so few plans.
        long middle = box.start(axis) + Long.highestOneBit(box.extent(axis) - 1);
        return List.of(
            box.with(axis, box.start(axis), middle), box.with(axis, middle, box.stop(axis)));
      }
    }
    return List.of(box);
  }

  /** In row-major order or its reverse, halved along some axes until each is small enough. */
  static Iterator<Box> boxes(
      Box whole, IntPredicate axes, Predicate<Box> isSmall, boolean reverse) {
    Deque<Box> pending = new ArrayDeque<>(List.of(whole));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !pending.isEmpty();
      }

      @Override
      public Box next() {
        Box box = pending.pop();
        for (List<Box> halves = halves(box, axes);
            halves.size() > 1 && !isSmall.test(box);
            halves = halves(box, axes)) {
          pending.push(halves.get(reverse ? 0 : 1));
          box = halves.get(reverse ? 1 : 0);
        }
        return box;
      }
    };
  }

  /**
   * A box of a pass that runs along some axes.
   *
   * @param isFirst whether it begins its lines
   */
  record Piece(Box box, boolean isFirst, boolean isLast) {}

  /** One bundle of whole lines after another, each in pieces along the axes. */
  Iterator<Piece> pieces(Shape shape, List<Integer> along, boolean mayCut, boolean reverse) {
    // Lines that lie side by side in a row stay together, so that reads are long.
    int lastKept = shape.axesOtherThan(along).stream().reduce(-1, Math::max);
    Predicate<Box> isNarrow =
        box ->
            fits(
                Box.of(
                    box.rank(),
                    box::start,
                    axis ->
                        mayCut && along.contains(axis) && axis < lastKept
                            ? box.start(axis) + 1
                            : box.stop(axis)));
    Iterator<Box> bundles = boxes(Box.whole(shape), axis -> !along.contains(axis), isNarrow, false);
    return new Iterator<>() {
      private Iterator<Box> line = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return line.hasNext() || bundles.hasNext();
      }

      @Override
      public Piece next() {
        boolean isFirst = !line.hasNext();
        line =
            isFirst
                ? boxes(
                    bundles.next(),
                    axis -> mayCut && along.contains(axis),
                    Cutter.this::fits,
                    reverse)
                : line;
        return new Piece(line.next(), isFirst, !line.hasNext());
      }
    };
  }
}
