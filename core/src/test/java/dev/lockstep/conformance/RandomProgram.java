package dev.lockstep.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Axes;
import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.engine.Engine;
import dev.lockstep.engine.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Grows a seeded expression graph twice: lazily in Lockstep, and eagerly in the oracle. */
final class RandomProgram {
  private static final List<Border> BORDERS =
      List.of(Border.ZERO, Border.NEAREST, Border.REFLECT, Border.MIRROR, Border.WRAP);

  record Both(NdArray lazy, Plain plain, String text) {}

  private final Random random;
  private final Engine regrouping;
  private final int maxSize;
  private final double edges;
  private final List<Both> values = new ArrayList<>();

  /** With the engine that will run it, if that groups sums in its own way, and otherwise null. */
  RandomProgram(long seed, long[] shape, Engine regrouping) {
    this.regrouping = regrouping;
    this.random = new Random(seed);
    this.maxSize = 3 * Plain.size(shape) + 200;
    this.edges = random.nextBoolean() ? 0 : random.nextBoolean() ? 0.001 : 0.1;
    values.add(input(shape));
  }

  /** The last few values of a graph with about this many operations. */
  List<Both> grow(int operations) {
    while (values.size() <= operations) {
      Both x = random.nextInt(4) == 0 ? pick(values) : values.getLast();
      Both next = step(x);
      if (next != null && next.plain().elements().length <= maxSize) {
        values.add(next);
      }
    }
    return values.subList(Math.max(0, values.size() - 1 - random.nextInt(3)), values.size());
  }

  private Both step(Both x) {
    if (x.plain().elements().length == 0) {
      return input(values.getFirst().plain().shape());
    }
    int choice = random.nextInt(x.plain().rank() == 0 ? 8 : 20);
    return switch (choice) {
      case 0, 1, 2, 3 -> binary(x, partner(x));
      case 4 -> withNumber(x);
      case 5 -> cast(x, pick(List.of(DType.values())));
      case 6 -> reshape(x);
      case 7 -> x.plain().type().isFloat() ? sameAsOnCopy(x, "sin", Lockstep::sin) : null;
      case 8, 9 -> slice(x);
      case 10 -> transpose(x);
      case 11 -> pad(x);
      case 12 -> shift(x);
      case 13 -> concatenate(x);
      case 14 -> update(x);
      case 15, 16 -> window(x);
      case 17 -> reduce(x);
      default -> {
        Both reduced = reduce(x);
        yield reduced.plain().rank() == x.plain().rank() ? binary(x, reduced) : reduced;
      }
    };
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private Both input(long[] shape) {
    Plain plain = Samples.of(random, pick(List.of(DType.values())), shape, edges);
    return new Both(plain.toArray(), plain, plain.type() + Arrays.toString(shape));
  }

  /** An earlier value of the same shape, a new one, or one that must broadcast. */
  private Both partner(Both x) {
    long[] shape = x.plain().shape().clone();
    if (random.nextBoolean()) {
      return pick(values.stream().filter(v -> Arrays.equals(v.plain().shape(), shape)).toList());
    }
    Arrays.setAll(shape, axis -> random.nextInt(3) == 0 ? 1 : shape[axis]);
    return input(
        Arrays.copyOfRange(
            shape, random.nextInt(3) == 0 ? random.nextInt(shape.length + 1) : 0, shape.length));
  }

  private Both binary(Both a, Both b) {
    ScalarRule rule = pick(ScalarRule.ALL);
    DType type = ScalarRule.common(a.plain().type(), b.plain().type());
    if (!rule.accepts(type)
        || !Arrays.stream(b.plain().elements()).allMatch(e -> rule.accepts(type, e))) {
      return null;
    }
    return new Both(
        rule.lockstep().apply(a.lazy(), b.lazy()),
        rule.apply(a.plain(), b.plain(), a.plain().shape()),
        rule.name() + "(" + a.text() + ", " + b.text() + ")");
  }

  private Both withNumber(Both x) {
    long n = pick(List.of(1L, 2L, 3L, 7L, 9L, 10L, 25L, 64L, 127L));
    Plain plain = Plain.tabulate(x.plain().type(), new long[0], _ -> n);
    return x.plain().type() == DType.BOOL
        ? null
        : binary(x, new Both(Lockstep.scalar(n), plain, Long.toString(n)));
  }

  private static Both cast(Both x, DType type) {
    return new Both(
        x.lazy().astype(type),
        Plain.tabulate(type, x.plain().shape(), x.plain()::at),
        x.text() + "." + type);
  }

  private Both reshape(Both x) {
    int size = x.plain().elements().length;
    long first = pick(IntStream.rangeClosed(1, size).filter(d -> size % d == 0).boxed().toList());
    long[] shape =
        pick(
            List.of(
                new long[] {size},
                new long[] {first, size / first},
                new long[] {first, 1, size / first}));
    return new Both(
        x.lazy().reshape(shape),
        new Plain(x.plain().type(), shape, x.plain().elements()),
        x.text() + ".reshape" + Arrays.toString(shape));
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared as a record.
  private record Part(List<Slice> slices, long[] starts, long[] steps, long[] shape) {}

  private Part part(long[] whole) {
    Part part =
        new Part(
            new ArrayList<>(),
            new long[whole.length],
            new long[whole.length],
            new long[whole.length]);
    for (int axis = 0; axis < whole.length; axis++) {
      long step = pick(List.of(1L, 1L, 1L, 2L, -1L, -3L));
      long skipped = random.nextLong(Math.min(whole[axis], 3));
      part.starts()[axis] = step > 0 ? skipped : whole[axis] - 1 - skipped;
      part.steps()[axis] = step;
      part.shape()[axis] = Math.ceilDiv(whole[axis] - skipped, Math.abs(step));
      part.slices().add(Slice.from(part.starts()[axis]).by(step));
    }
    return part;
  }

  private Both slice(Both x) {
    Part part = part(x.plain().shape());
    Plain plain =
        Plain.tabulate(
            x.plain().type(),
            part.shape(),
            at -> {
              Arrays.setAll(at, axis -> part.starts()[axis] + at[axis] * part.steps()[axis]);
              return x.plain().at(at);
            });
    return new Both(
        x.lazy().get(part.slices().toArray(Slice[]::new)), plain, x.text() + part.slices());
  }

  private Both update(Both x) {
    Part part = part(x.plain().shape());
    Both news = input(part.shape());
    Plain plain =
        Plain.tabulate(
            x.plain().type(),
            x.plain().shape(),
            at -> {
              long[] inside = new long[at.length];
              for (int axis = 0; axis < at.length; axis++) {
                long distance = at[axis] - part.starts()[axis];
                inside[axis] = distance / part.steps()[axis];
                if (distance % part.steps()[axis] != 0 || inside[axis] < 0) {
                  return x.plain().at(at);
                }
              }
              return news.plain().at(inside);
            });
    return new Both(
        x.lazy().with(part.slices(), news.lazy()), plain, x.text() + ".with" + part.slices());
  }

  private Both transpose(Both x) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, x.plain().rank()).boxed().toList());
    Collections.shuffle(order, random);
    Plain plain =
        Plain.tabulate(
            x.plain().type(),
            order.stream().mapToLong(axis -> x.plain().shape()[axis]).toArray(),
            at ->
                x.plain()
                    .at(
                        IntStream.range(0, at.length)
                            .mapToLong(axis -> at[order.indexOf(axis)])
                            .toArray()));
    return new Both(
        x.lazy().transpose(order.stream().mapToInt(i -> i).toArray()),
        plain,
        x.text() + ".transpose" + order);
  }

  /** The element at any index, folded back inside step by step. */
  private static Number extended(Plain x, long[] at, Border border) {
    for (int axis = 0; axis < at.length; axis++) {
      long n = x.shape()[axis];
      while (at[axis] < 0 || at[axis] >= n) {
        long i = at[axis];
        if (border.equals(Border.ZERO)) {
          return 0L;
        } else if (border.equals(Border.NEAREST) || n == 1) {
          at[axis] = Math.clamp(i, 0, n - 1);
        } else if (border.equals(Border.WRAP)) {
          at[axis] = Math.floorMod(i, n);
        } else {
          long repeated = border.equals(Border.REFLECT) ? 1 : 0;
          at[axis] = i < 0 ? -i - repeated : 2 * n - 2 + repeated - i;
        }
      }
    }
    return x.at(at);
  }

  private long[] widths(int rank, int bound) {
    return IntStream.range(0, rank)
        .mapToLong(_ -> random.nextInt(8) == 0 ? random.nextInt(bound) : random.nextInt(3))
        .toArray();
  }

  private Both pad(Both x) {
    Border border = pick(BORDERS);
    long[] before = widths(x.plain().rank(), 20);
    long[] after = widths(x.plain().rank(), 20);
    long[] shape = new long[before.length];
    Arrays.setAll(shape, axis -> before[axis] + x.plain().shape()[axis] + after[axis]);
    if (Plain.size(shape) > maxSize) {
      return null;
    }
    Plain plain =
        Plain.tabulate(
            x.plain().type(),
            shape,
            at -> {
              Arrays.setAll(at, axis -> at[axis] - before[axis]);
              return extended(x.plain(), at, border);
            });
    return new Both(
        x.lazy().pad(before, after, border),
        plain,
        x.text() + ".pad(" + Arrays.toString(before) + Arrays.toString(after) + border + ")");
  }

  private Both shift(Both x) {
    Border border = pick(BORDERS);
    int axis = random.nextInt(x.plain().rank());
    int distance = random.nextInt(-9, 10);
    Plain plain =
        Plain.tabulate(
            x.plain().type(),
            x.plain().shape(),
            at -> {
              at[axis] -= distance;
              return extended(x.plain(), at, border);
            });
    return new Both(
        x.lazy().shift(distance, axis, border),
        plain,
        x.text() + ".shift(" + distance + ", " + axis + ", " + border + ")");
  }

  private Both concatenate(Both x) {
    int axis = random.nextInt(x.plain().rank());
    long[] shape = x.plain().shape().clone();
    long first = shape[axis];
    Both y = pick(values.stream().filter(v -> Arrays.equals(v.plain().shape(), shape)).toList());
    shape[axis] *= 2;
    Plain plain =
        Plain.tabulate(
            ScalarRule.common(x.plain().type(), y.plain().type()),
            shape,
            at -> {
              Plain source = at[axis] < first ? x.plain() : y.plain();
              at[axis] %= first;
              return source.at(at);
            });
    return new Both(
        Lockstep.concatenate(List.of(x.lazy(), y.lazy()), axis),
        plain,
        "concatenate(" + x.text() + ", " + y.text() + ", " + axis + ")");
  }

  private Both window(Both x) {
    Border border = pick(BORDERS);
    long[] size = widths(x.plain().rank(), 20);
    Arrays.setAll(size, axis -> size[axis] + 1);
    if ((long) Plain.size(size) * x.plain().elements().length > 20L * maxSize) {
      return null;
    }
    Fold fold = pick(List.of(Fold.SUM, Fold.MEAN, Fold.MIN, Fold.MAX));
    Plain plain =
        Plain.tabulate(
            fold.resultType(x.plain().type()),
            x.plain().shape(),
            centre ->
                fold.of(
                    Plain.tabulate(
                        x.plain().type(),
                        size,
                        at -> {
                          Arrays.setAll(at, axis -> centre[axis] + at[axis] - size[axis] / 2);
                          return extended(x.plain(), at, border);
                        })));
    return folded(
        x,
        fold,
        plain,
        "window" + Arrays.toString(size) + border,
        a -> fold.over(a.window(size).border(border)));
  }

  private Both reduce(Both x) {
    long[] shape = x.plain().shape();
    int certain = random.nextInt(shape.length);
    int[] axes =
        IntStream.range(0, shape.length)
            .filter(axis -> axis == certain || random.nextInt(3) == 0)
            .toArray();
    long[] kept = shape.clone();
    long[] reduced = new long[shape.length];
    Arrays.fill(reduced, 1);
    for (int axis : axes) {
      kept[axis] = 1;
      reduced[axis] = shape[axis];
    }
    Fold fold = pick(List.of(Fold.values()));
    Plain plain =
        Plain.tabulate(
            fold.resultType(x.plain().type()),
            kept,
            result ->
                fold.of(
                    Plain.tabulate(
                        x.plain().type(),
                        reduced,
                        at -> {
                          Arrays.setAll(at, axis -> at[axis] + result[axis]);
                          return x.plain().at(at);
                        })));
    boolean keepdims = random.nextInt(4) > 0;
    long[] dropped =
        IntStream.range(0, shape.length)
            .filter(axis -> Arrays.binarySearch(axes, axis) < 0)
            .mapToLong(axis -> shape[axis])
            .toArray();
    Axes how = keepdims ? Axes.of(axes).keepdims() : Axes.of(axes);
    return folded(
        x,
        fold,
        new Plain(plain.type(), keepdims ? kept : dropped, plain.elements()),
        "reduce" + Arrays.toString(axes),
        a -> fold.over(a, how));
  }

  /**
   * A float sum may regroup, so it must be near the oracle's, and exactly that of a stored copy.
   */
  private Both folded(
      Both x, Fold fold, Plain expected, String text, UnaryOperator<NdArray> operation) {
    if (!fold.rounds(x.plain().type())) {
      return new Both(operation.apply(x.lazy()), expected, x.text() + "." + text + fold);
    }
    Both result = sameAsOnCopy(x, text + fold, operation);
    if (regrouping != null) {
      NdArray own = Settings.withEngine(regrouping, result.lazy()::eval);
      result = new Both(own, Plain.of(own), result.text());
    }
    double scale =
        Arrays.stream(x.plain().elements())
            .mapToDouble(e -> Math.abs(e.doubleValue()))
            .filter(Double::isFinite)
            .max()
            .orElse(0);
    double bound =
        (expected.type() == DType.F32 ? 1e-5 : 1e-12) * (fold == Fold.VAR ? scale * scale : scale);
    for (int i = 0; i < expected.elements().length && scale < 1e15; i++) {
      double want = expected.elements()[i].doubleValue();
      double got = result.plain().elements()[i].doubleValue();
      double terms =
          fold == Fold.MEAN || fold == Fold.VAR
              ? 1
              : 20 + (double) x.plain().elements().length / expected.elements().length;
      assertThat(Double.compare(got, want) == 0 || Math.abs(got - want) <= bound * terms + 1e-44)
          .as("%s gave %s, not %s", result.text(), got, want)
          .isTrue();
    }
    return result;
  }

  private static Both sameAsOnCopy(Both x, String text, UnaryOperator<NdArray> operation) {
    return new Both(
        operation.apply(x.lazy()),
        Plain.of(operation.apply(x.plain().toArray())),
        x.text() + "." + text);
  }
}
