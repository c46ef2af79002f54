package dev.lockstep;

import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The formula for a short Fourier transform, with a twiddle factor on each result but the first.
 */
final class Butterfly {
  private static final Map<List<Object>, List<Formula>> TRACED = new ConcurrentHashMap<>();

  private Butterfly() {}

  private record Pair(Expr re, Expr im) {
    Pair plus(Pair other) {
      return new Pair(re.plus(other.re), im.plus(other.im));
    }

    Pair minus(Pair other) {
      return new Pair(re.minus(other.re), im.minus(other.im));
    }

    /** This plus the other times minus i. */
    Pair plusTurned(Pair other) {
      return new Pair(re.plus(other.im), im.minus(other.re));
    }

    Pair minusTurned(Pair other) {
      return new Pair(re.minus(other.im), im.plus(other.re));
    }

    Pair times(Pair other) {
      return new Pair(
          re.fma(other.re, im.times(other.im.neg())), re.fma(other.im, im.times(other.re)));
    }

    Pair times(double factor) {
      return new Pair(re.times(factor), im.times(factor));
    }

    Pair plusTimes(Pair other, double factor) {
      return new Pair(other.re.fma(factor, re), other.im.fma(factor, im));
    }
  }

  /**
   * One for each part of each result, real parts first in each pair. They take the elements in the
   * same way, and then any twiddles.
   *
   * @param radix 2, 4 or odd
   */
  static List<Formula> of(int radix, ScalarType type, boolean twiddles) {
    return TRACED.computeIfAbsent(
        List.of(radix, type, twiddles),
        _ -> {
          int arguments = twiddles ? 4 * radix - 2 : 2 * radix;
          Formula all = Formula.of(Collections.nCopies(arguments, type), x -> trace(radix, x));
          return IntStream.range(0, 2 * radix).mapToObj(all::only).toList();
        });
  }

  private static List<Expr> trace(int radix, List<Expr> arguments) {
    List<Pair> pairs =
        IntStream.range(0, arguments.size() / 2)
            .mapToObj(i -> new Pair(arguments.get(2 * i), arguments.get(2 * i + 1)))
            .toList();
    List<Expr> results = new ArrayList<>();
    for (Pair result : transform(pairs.subList(0, radix))) {
      int index = results.size() / 2;
      Pair turned =
          index > 0 && pairs.size() > radix ? result.times(pairs.get(radix + index - 1)) : result;
      results.addAll(List.of(turned.re(), turned.im()));
    }
    return results;
  }

  private static List<Pair> transform(List<Pair> x) {
    int radix = x.size();
    return radix == 1 ? x : radix % 2 == 0 ? byHalves(x) : byMirrors(x);
  }

  private static List<Pair> byHalves(List<Pair> x) {
    int half = x.size() / 2;
    List<Pair> even = transform(IntStream.range(0, half).mapToObj(i -> x.get(2 * i)).toList());
    List<Pair> odd = transform(IntStream.range(0, half).mapToObj(i -> x.get(2 * i + 1)).toList());
    Pair[] results = new Pair[x.size()];
    for (int j = 0; j < half; j++) {
      results[j] = j == 0 ? even.get(j).plus(odd.get(j)) : even.get(j).plusTurned(odd.get(j));
      results[j + half] =
          j == 0 ? even.get(j).minus(odd.get(j)) : even.get(j).minusTurned(odd.get(j));
    }
    return List.of(results);
  }

  private static List<Pair> byMirrors(List<Pair> x) {
    int radix = x.size();
    // Elements k and radix - k meet the same cosine and opposite sines.
    Pair[] results = new Pair[radix];
    results[0] = x.getFirst();
    for (int j = 1; j <= radix / 2; j++) {
      results[0] = results[0].plus(x.get(j).plus(x.get(radix - j)));
      Pair cosines = x.getFirst();
      Pair sines = null;
      for (int k = 1; k <= radix / 2; k++) {
        double angle = 2 * Math.PI * Math.IEEEremainder(j * k, radix) / radix;
        Pair difference = x.get(k).minus(x.get(radix - k));
        cosines = cosines.plusTimes(x.get(k).plus(x.get(radix - k)), StrictMath.cos(angle));
        sines =
            sines == null
                ? difference.times(StrictMath.sin(angle))
                : sines.plusTimes(difference, StrictMath.sin(angle));
      }
      results[j] = cosines.plusTurned(Objects.requireNonNull(sines));
      results[radix - j] = cosines.minusTurned(sines);
    }
    return List.of(results);
  }
}
