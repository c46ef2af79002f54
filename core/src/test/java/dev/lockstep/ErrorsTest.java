package dev.lockstep;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.stack;
import static dev.lockstep.Lockstep.where;
import static dev.lockstep.Lockstep.withEngine;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorsTest {
  private static final NdArray M = zeros(2, 3);

  private static void assertRefused(ThrowingCallable call, String message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @Test
  void shapeErrorsAreThrownWhereTheExpressionIsBuilt() {
    assertRefused(() -> M.plus(zeros(4)), "plus: shapes [2, 3] and [4] do not broadcast");
    assertRefused(() -> where(M.gt(0), zeros(2), 1), "where: shapes [2, 3] and [2]");
    assertRefused(() -> M.reshape(4, -1), "reshape: shape [2, 3] cannot become [4, -1]");
    assertRefused(() -> M.reshape(-1, -1), "cannot become [-1, -1]");
    assertRefused(() -> M.sum(2), "sum: axis 2 is out of range for shape [2, 3]");
    assertRefused(() -> M.sum(1, -1), "axis 1 is given twice");
    assertRefused(() -> M.transpose(0), "does not name every axis");
    assertRefused(() -> M.broadcastTo(3), "shape [2, 3] does not broadcast to [3]");
    assertRefused(
        () -> concatenate(M, zeros(2, 4)), "shapes [2, 3] and [2, 4] differ outside axis 0");
    assertRefused(() -> stack(M, zeros(3)), "stack: shapes [2, 3] and [3] differ");
    assertRefused(() -> M.split(2, 1), "does not make 2 equal sections");
    assertRefused(() -> M.squeeze(0), "do not all have extent 1");
    assertRefused(() -> M.with("0", zeros(2)), "with: shape [2] does not broadcast to [3]");
    assertRefused(() -> zeros(0).pad(1, Border.WRAP), "WRAP cannot extend the empty axis 0");
    assertRefused(() -> zeros(-1), "negative extent");
    assertRefused(() -> zeros(1L << 32, 1L << 32), "2^63 elements");
    assertRefused(() -> zeros(new long[65]), "at most 64 axes");
  }

  @Test
  void soAreTypeErrors() {
    assertRefused(() -> M.and(1), "and: is not defined for f64");
    assertRefused(() -> M.gt(0).minus(M.gt(1)), "minus: is not defined for bool");
    assertRefused(() -> zeros(DType.U8, 1).plus(300), "plus: 300 does not fit in u8");
    assertRefused(
        () -> zeros(DType.I32, 1).pad(1, Border.constant(0.5)), "0.5 does not fit in i32");
    assertRefused(() -> M.into(new float[6]), "f64 elements need a double[], not float[]");
    assertRefused(() -> M.into(new double[5]), "needs a target of length 6, not 5");
    assertRefused(
        () -> array(new int[][] {{1}, {1, 2}}), "row 1 has length 2 where the first has 1");
    assertRefused(() -> array(new Double[] {1.0}), "expected an array of primitives, not Double[]");
  }

  @Test
  void indexErrors() {
    assertThatThrownBy(() -> M.get(0, 1L << 32))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("index 4294967296 is out of range for axis 1 of shape [2, 3]");
    assertRefused(() -> M.get("1, 2, 3"), "3 indices are too many for shape [2, 3]");
    assertRefused(() -> M.get("1;2"), "'1;2' in \"1;2\"");
    assertRefused(() -> M.get("::0"), "step cannot be zero");
    assertRefused(() -> M.getDouble(), "0 indices do not name one element of shape [2, 3]");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void anErrorInTheDataNamesItsFirstElementWhateverTheOrderOfWork(int threads) {
    NdArray divisors =
        ones(DType.I32, 700, 900).with("650, 2", 0).with("300, 850", 0).with("301, 1", 0).eval();
    for (UnaryOperator<NdArray> use :
        List.<UnaryOperator<NdArray>>of(
            x -> x, x -> x.transpose(), x -> x.sum(0), x -> x.flip().max())) {
      NdArray lazy = use.apply(scalar(7).floorDiv(divisors));
      assertThatThrownBy(() -> withThreads(threads, lazy::eval))
          .isInstanceOf(ArithmeticException.class)
          .hasMessageStartingWith("floorDiv: integer division by zero at element 270850 ");
    }
  }

  @Test
  void otherErrorsInTheData() {
    assertThatThrownBy(array(2, 2).pow(array(1, -1))::eval)
        .hasMessageContaining("negative power at element 1");
    assertThatThrownBy(array(2, 2).rem(0)::eval)
        .hasMessageContaining("rem: integer division by zero at element 0");
    assertThatThrownBy(array(new double[][] {{1}, {Double.NaN}}).nanargmin(1)::eval)
        .hasMessageContaining("nanargmin: only NaN to choose from at element 1");
    assertThatThrownBy(array(1L, 1L << 40)::toIntArray)
        .hasMessageContaining("does not fit in i32 at element 1");
    assertThatThrownBy(array(1f, 0x1p31f)::toIntArray).hasMessageContaining("at element 1");
    assertThatThrownBy(array(1, 0.5)::toLongArray).hasMessageContaining("at element 1");
    assertThatThrownBy(array(1, 2)::toBooleanArray).hasMessageContaining("at element 1");
  }

  @Test
  void aFailedEvaluationLosesNothing() {
    Compiled divide = compile((a, b) -> a.floorDiv(b));
    int[] target = {8, 6};
    assertThatThrownBy(() -> divide.into(target, target, new int[] {2, 0}))
        .isInstanceOf(ArithmeticException.class);
    assertThat(target).containsExactly(8, 6);
    assertThat(divide.into(target, target, new int[] {2, 3})).containsExactly(4, 2);
  }

  @Test
  void aBadElementOutsideTheWantedPartIsNoErrorHoweverOftenItIsAskedFor() {
    NdArray quotients = scalar(6).floorDiv(array(0, 2, 3));
    for (int i = 0; i < 3; i++) {
      assertThat(quotients.get("1:").toIntArray()).containsExactly(3, 2);
    }
  }

  @Test
  void anEngineThatIsNotThereSaysSo() {
    assertRefused(() -> withEngine("gpu", M::eval), "no engine is named 'gpu'; installed: [cpu]");
    assertRefused(() -> withEngine("cpu:fast", M::eval), "takes no options");
    assertRefused(() -> withThreads(0, M::eval), "thread limit must be from 1");
  }
}
