package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compileAll;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.mapRecords;
import static dev.lockstep.Lockstep.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ArrayRecordComponent")
class MapRecordsTest {
  record Search(double[] sorted, double key) {}

  record Found(int place, boolean exact, long[] around) {}

  private static Found find(Search search) {
    int place = 0;
    while (search.sorted[place] < search.key) {
      place++;
    }
    return new Found(
        place, search.sorted[place] == search.key, new long[] {place - 1L, place + 1L});
  }

  private static List<NdArray> found(NdArray rows, NdArray keys) {
    return mapRecords(
        Search.class, List.of(rows, keys), new Found(0, false, new long[2]), MapRecordsTest::find);
  }

  @Test
  void anArrayOfAnotherLengthThanTheBlanksIsAnError() {
    for (int declared : new int[] {1, 3}) {
      assertThatThrownBy(() ->
              mapRecords(
                      Search.class,
                      List.of(arange(5), scalar(2.0)),
                      new Found(0, false, new long[declared]),
                      MapRecordsTest::find)
                  .getLast()
                  .eval())
          .hasMessageContaining("array of length 2 where " + declared + " was declared");
    }
  }

  record Signed(byte value) {}

  @Test
  void unsignedBytesDoNotFitAByte() {
    NdArray bytes = array(200).astype(DType.U8);
    assertThatThrownBy(() -> mapRecords(Signed.class, List.of(bytes), new Signed((byte) 0), x -> x))
        .hasMessageContaining("u8 elements may not fit");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 40, 3000})
  void anArrayComponentTakesTheLastAxesAtAnyLength(int length) {
    NdArray rows = arange(2L * length).reshape(2, length);
    List<NdArray> results = found(rows, array(3, length + 1.5));
    assertThat(results.getFirst().explain()).doesNotContain("not lifted");
    assertThat(results)
        .containsExactly(array(3, 2), array(true, false), array(2L, 4, 1, 3).reshape(2, 2));
    assertThatThrownBy(() -> found(rows, scalar(1e9)).getFirst().eval())
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void windowsAreAView() {
    assertThat(arange(4).window(2).view()).isEqualTo(array(0L, 1, 1, 2, 2, 3).reshape(3, 2));
    assertThat(found(arange(4).window(3).border(Border.NEAREST).view(), scalar(1)).getFirst())
        .isEqualTo(array(2, 1, 0, 0));
  }

  @Test
  void aDeferredCallIsLazyAndItsLoopRunsOnce() {
    AtomicInteger turns = new AtomicInteger();
    Compiled f =
        compileAll(x ->
            iterate(x.get(0), x.get(0).times(2))
                .times(3)
                .progress(_ -> turns.incrementAndGet())
                .applyAll(s -> List.of(s.get(1), s.get(0).plus(s.get(1)))));
    List<NdArray> results = f.deferAll(arange(2));
    assertThat(turns).hasValue(0);
    assertThat(results).containsExactly(array(0L, 5), array(0L, 8));
    assertThat(turns).hasValue(3);
  }
}
