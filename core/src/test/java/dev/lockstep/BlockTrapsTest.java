package dev.lockstep;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.bincount;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.histogram;
import static dev.lockstep.Lockstep.isnan;
import static dev.lockstep.Lockstep.log;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that other libraries get wrong, each alone and inside a long array. */
class BlockTrapsTest {
  private static final double NAN = Double.NaN;

  @Test
  void runningSumsOfFloatsDoNotStall() {
    assertThat(ones(DType.F32, 20_000_000, 2).cumsum(0).get(-1)).isEqualTo(array(2e7f, 2e7f));
    assertThat(ones(DType.F32, 20_000_000).cumsum().getDouble(-1)).isEqualTo(2e7);
    NdArray places = zeros(DType.I32, 20_000_000);
    assertThat(zeros(DType.F32, 5_000_000).scatter(places, scalar(1), Combiner.SUM).getDouble(0))
        .isEqualTo(2e7);
  }

  @Test
  void aRunningSumOfPositiveTermsNeverDips() {
    NdArray x = rng(1).random(500_000);
    NdArray terms = where(x.lt(0.5), 0, x).eval();
    assertThat(terms.cumsum().diff().min().getDouble()).isZero();
    assertThat(terms.reshape(-1, 4).cumsum(0).diff(1, 0).min().getDouble()).isZero();
  }

  @Test
  void aZeroEndsARunningProductHoweverLargeTheRest() {
    assertThat(full(10.0, 200_000).with("5", 0).cumprod().get("5:").max().getDouble()).isZero();
    assertThat(array(1, 2, 3, 4).cumprod()).isEqualTo(array(1L, 2L, 6L, 24L));
  }

  @Test
  void nanAffectsOnlyWhatFollowsItInItsSegment() {
    NdArray x = ones(100_000).with("40000", NAN);
    Scan scan = Scan.along(0).within(Segments.ofOffsets(array(0, 40_002, 100_000)));
    assertThat(isnan(x.scan(Combiner.SUM, scan)).flatnonzero()).isEqualTo(array(40_000L, 40_001L));
    assertThat(array(2, NAN, 9).cummax()).isEqualTo(array(2, NAN, NAN));
  }

  @Test
  void bytesAddUpWide() {
    assertThat(array(250, 20, 10).astype(DType.U8).cumsum()).isEqualTo(array(250L, 270L, 280L));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 300, 20_000})
  void sortOrder(int copies) {
    double signed = Double.longBitsToDouble(0xFFF8_0000_0000_0000L);
    NdArray x = array(signed, 0.0, -0.0, -1, Double.POSITIVE_INFINITY).repeat(copies, 0);
    assertThat(x.argsort())
        .isEqualTo(
            array(3L, 1L, 2L, 4L, 0L).expandDims(1).times(copies).plus(arange(copies)).flatten());
    assertThat(x.astype(DType.F32).sort().get("::" + copies))
        .isEqualTo(array(-1, -0.0, 0.0, Double.POSITIVE_INFINITY, NAN).astype(DType.F32));
    assertThat(x.unique().size()).isEqualTo(4);
    assertThat(x.median().getDouble()).isNaN();
  }

  @Test
  void emptySegments() {
    assertThat(
            array(3.0, 4, 5)
                .reduceSegments(Combiner.SUM, Segments.ofOffsets(array(0, 2, 2, 3, 3)), 0))
        .isEqualTo(array(7.0, 0, 5, 0));
  }

  @Test
  void repeatedScatterIndices() {
    assertThat(zeros(3).scatter(array(2, 0, 2), array(1, 10, 100), Combiner.SUM))
        .isEqualTo(array(10.0, 0, 101));
    assertThat(zeros(3).scatter(array(2, 0, 2), array(1, 10, 100), Combiner.LAST))
        .isEqualTo(array(10.0, 0, 100));
  }

  @Test
  void aScatterLosesNothingOnItsWayThroughTheCombinersType() {
    Combiner inDoubles = Combiner.of(0, (a, b) -> a + b + a * b / 8);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array(1L, (1L << 53) + 1).scatter(array(0), array(4), inDoubles))
        .withMessageContaining("cannot hold every i64");
    assertThatThrownBy(() -> array(3).scatter(array(0), array(4), inDoubles).eval())
        .hasMessageContaining("does not fit in i32");
    assertThat(array(1f).scatter(array(0, 0), array(1e9 + 1, -1e9), Combiner.SUM))
        .isEqualTo(array(2f));
    assertThat(full(-0.0, 2).scatter(zeros(DType.I32, 100_000), scalar(1), Combiner.SUM))
        .isEqualTo(array(1e5, -0.0));
  }

  @Test
  void aSoughtNumberIsNotRounded() {
    assertThat(array(0.1f, 0.7f).searchsorted(scalar(0.7)).getLong()).isEqualTo(2);
    assertThat(array(1f, Float.POSITIVE_INFINITY).searchsortedRight(scalar(1e300)).getLong())
        .isEqualTo(1);
  }

  @Test
  void gatherBounds() {
    NdArray x = array(5, 6, 7);
    assertThat(x.take(array(-1))).isEqualTo(array(7));
    for (long bad : new long[] {3, -4, 1L << 32, Long.MIN_VALUE}) {
      NdArray indices = zeros(DType.I64, 100_000).with("70000:", bad);
      for (NdArray result : List.of(x.take(indices), x.scatter(indices, scalar(1), Combiner.SUM))) {
        assertThatThrownBy(result::eval)
            .isInstanceOf(IndexOutOfBoundsException.class)
            .hasMessageContaining(
                "index " + bad + " is out of range for length 3, at element 70000");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 50_000})
  void histogramEdges(int copies) {
    NdArray x = array(0.3, 0.6, 0.7, 1.0, NAN, -0.1, 1.1).tile(copies);
    Histogram histogram = histogram(x, Bins.of(10, 0, 1));
    assertThat(histogram.counts()).isEqualTo(array(0L, 0, 1, 0, 0, 1, 1, 0, 0, 1).times(copies));
    assertThat(histogram.edges().getDouble(3)).isEqualTo(0.30000000000000004);
    assertThat(histogram(x, Bins.ofEdges(histogram.edges())).counts())
        .isEqualTo(histogram.counts());
  }

  @Test
  void aLargeWeightSwallowsNoOtherBin() {
    assertThat(histogram(array(0.5, 1.5), Bins.ofEdges(array(0, 1, 2)), array(1e9f, 1f)).counts())
        .isEqualTo(array(1e9, 1));
  }

  @Test
  void aResultMayOverwriteItsInput() {
    long[] data = LongStream.range(0, 200_000).toArray();
    compile(x -> x.flip().cumsum()).into(data, data);
    assertThat(data[2]).isEqualTo(3 * 199_998);
    long[] expected = LongStream.of(data).map(value -> -value).sorted().toArray();
    compile(x -> x.unaryMinus().sort()).into(data, data);
    compile(x -> x.take(arange(x.size()).flip()).sort()).into(data, data);
    assertThat(data).isEqualTo(expected);
  }

  @Test
  void floatResultsDoNotDependOnThreadsOrFusion() {
    NdArray x = rng(3).standardNormal(600_000).eval();
    NdArray bins = rng(4).integers(0, 100, 600_000).eval();
    Combiner logSum =
        Combiner.of(-1e300, (a, b) -> Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b))));
    Supplier<NdArray> all =
        () ->
            concatenate(
                    x.cumsum(),
                    x.reshape(-1, 6).cumsum(0).flatten(),
                    x.scan(logSum, Scan.along(0)),
                    bincount(bins, x, 0),
                    x.scatter(bins, x, Combiner.SUM))
                .eval();
    assertThat(withThreads(1, all)).isEqualTo(withThreads(2, all)).isEqualTo(withThreads(7, all));
    assertThat(exp(x).cumsum().times(2)).isEqualTo(exp(x).eval().cumsum().eval().times(2));
    assertThat(x.scan(Combiner.SUM, Scan.along(0).reverse())).isEqualTo(x.flip().cumsum().flip());
    assertThat(
            allclose(
                x.scan(logSum, Scan.along(0).reverse()),
                log(exp(x).flip().cumsum().flip()),
                1e-11,
                1e-11))
        .isTrue();
  }
}
