package dev.lockstep.conformance;

import dev.lockstep.Combiner;
import dev.lockstep.DType;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The combiners, beside their meaning in plain Java. */
enum Rule {
  SUM(Combiner.SUM),
  MIN(Combiner.MIN),
  MAX(Combiner.MAX),
  FIRST(Combiner.FIRST),
  LAST(Combiner.LAST),
  /** A user's operator that does not commute. */
  LAST_ODD(Combiner.ofLongs(0, (a, b) -> (b & 1) == 1 ? b : a));

  final Combiner combiner;

  Rule(Combiner combiner) {
    this.combiner = combiner;
  }

  /** Elements on which any grouping gives the same bits. */
  Plain suited(Plain x) {
    if (this == LAST_ODD) {
      return Plain.tabulate(
          DType.I64, x.shape(), at -> x.at(at).longValue() % 2 == 0 ? 0 : x.at(at));
    }
    return this == SUM && x.type().isFloat()
        ? Plain.tabulate(x.type(), x.shape(), at -> x.at(at).longValue() % 50)
        : x;
  }

  DType resultType(DType type) {
    return this == SUM && !type.isFloat() ? DType.I64 : type;
  }

  Number identity(DType type) {
    if (this != MIN && this != MAX) {
      return 0L;
    }
    Stream<Number> extremes =
        type.isFloat()
            ? Stream.of(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY)
            : LongStream.range(0, 64)
                .flatMap(bit -> LongStream.of(1L << bit, ~(1L << bit), 0))
                .mapToObj(bits -> Plain.cast(bits, type));
    return extremes
        .reduce((a, b) -> Case.compare(a, b) > 0 == (this == MIN) ? a : b)
        .map(edge ->
            type == DType.U8 || type == DType.U16 ? (Number) (this == MIN ? -1L : 0L) : edge)
        .orElseThrow();
  }

  /** A null total stands for no elements yet. */
  Number combine(Number total, Number next) {
    if (total == null) {
      return next;
    }
    boolean real = next instanceof Double;
    return switch (this) {
      case SUM ->
          real
              ? (Number) (total.doubleValue() + next.doubleValue())
              : (Number) (total.longValue() + next.longValue());
      case MIN ->
          real
              ? (Number) Math.min(total.doubleValue(), next.doubleValue())
              : (Number) Math.min(total.longValue(), next.longValue());
      case MAX ->
          real
              ? (Number) Math.max(total.doubleValue(), next.doubleValue())
              : (Number) Math.max(total.longValue(), next.longValue());
      case FIRST -> total;
      case LAST -> next;
      case LAST_ODD -> next.longValue() % 2 != 0 ? next : total;
    };
  }

  Number fold(List<Number> values, DType type) {
    return values.stream().reduce(this::combine).orElseGet(() -> identity(type));
  }
}
