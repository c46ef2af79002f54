package dev.lockstep;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.compileAll;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.wrap;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CompiledTest {
  @Test
  void tracesOnceForEachSignatureAndReadsArraysAfresh() {
    AtomicInteger traces = new AtomicInteger();
    Compiled scale =
        compile((x, factor) -> {
          traces.incrementAndGet();
          return x.times(factor);
        });
    float[] data = {1, 2};
    NdArray first = scale.apply(data, 2.0);
    data[0] = 5;
    assertThat(scale.into(new float[2], data, 3.0)).containsExactly(15, 6);
    assertThat(first).isEqualTo(array(2f, 4f));
    assertThat(traces).hasValue(1);
    assertThat(scale.apply(new int[][] {{1}, {2}}, 3)).isEqualTo(array(3, 6).reshape(2, 1));
    assertThat(scale.into(new float[2], data, 0.5)).containsExactly(2.5f, 1);
    assertThat(traces).hasValue(2);
  }

  @Test
  void aResultNeverSharesTheCallersArray() {
    double[] data = {1, 2};
    NdArray same = compile(x -> x.reshape(2, 1)).apply(data);
    data[0] = 9;
    assertThat(same.toDoubleArray()).containsExactly(1, 2);
  }

  @Test
  void theTargetMayBeAnInput() {
    NdArray start = rng(1).random(300 * 400).eval();
    List<UnaryOperator<NdArray>> functions =
        List.of(
            x -> x.times(x),
            x -> x.flip(),
            x -> x.minus(x.mean()),
            x -> x.minus(x.get(0, 0)),
            x -> x.transpose(),
            x -> x.window(3, 3).border(Border.WRAP).sum(),
            x -> exp(x).div(exp(x).sum(Axes.of(1).keepdims())).plus(x));
    for (UnaryOperator<NdArray> function : functions) {
      double[] buffer = start.toDoubleArray();
      compile(x -> function.apply(x.reshape(300, 400))).into(buffer, buffer);
      assertThat(Arrays.mismatch(buffer, function.apply(start.reshape(300, 400)).toDoubleArray()))
          .isEqualTo(-1);
      double[] wrapped = start.toDoubleArray();
      function.apply(wrap(wrapped).reshape(300, 400)).into(wrapped);
      assertThat(Arrays.mismatch(wrapped, buffer)).isEqualTo(-1);
    }
  }

  @Test
  void keepsNoReferenceToTheCallersArrays() {
    Compiled function = compile(x -> x.minus(x.max()).window(3).border(Border.NEAREST).sum());
    double[] in = new double[300_000];
    double[] out = function.into(new double[in.length], in);
    List<WeakReference<double[]>> references =
        List.of(new WeakReference<>(in), new WeakReference<>(out));
    in = null;
    out = null;
    System.gc();
    assertThat(references).allMatch(reference -> reference.refersTo(null));
    assertThat(function.apply(new double[2]).size()).isEqualTo(2);
  }

  @Test
  void severalResultsAndNesting() {
    Compiled twice = compile(x -> x.plus(x));
    Compiled both =
        compileAll(x -> List.of(twice.apply(x.get(0)).min(), x.get(1).get("1:"), x.get(0)));
    assertThat(both.applyAll(array(3, 4), array(1)))
        .containsExactly(full(DType.I32, 6), zeros(DType.I32, 0), array(3, 4));
  }

  @Test
  void aNumberMeansTheSameAsAnArgumentAsInLine() {
    NdArray bytes = array(1, 200).astype(DType.U8);
    assertThat(compile((x, low, high) -> Lockstep.clip(x, low, high)).apply(bytes, -5, 300))
        .isEqualTo(bytes);
    assertThatThrownBy(() -> compile((x, n) -> x.with("0", n)).apply(bytes, 2.7))
        .hasMessageContaining("with: a value does not fit in u8");
  }

  @Test
  void aJavaArrayThatIsCapturedThroughANestedCallIsFixedWhenTraced() {
    double[] captured = {1, 2};
    Compiled inner = compile((a, b) -> a.plus(b));
    Compiled outer = compile(a -> inner.apply(a, captured));
    NdArray before = outer.apply(List.of(zeros(2)));
    captured[0] = 9;
    assertThat(outer.apply(zeros(2))).isEqualTo(before);
  }

  @Test
  void aLoneNestedArrayIsOneArgument() {
    Object[] matrix = new double[][] {{1, 2}, {3, 4}};
    assertThat(compile(x -> x.sum(0)).apply(matrix)).isEqualTo(array(4.0, 6.0));
  }

  @Test
  void aLongTraceNeedsNoDeepStack() {
    Compiled count =
        compile(start -> {
          NdArray x = start;
          for (int i = 0; i < 20_000; i++) {
            x = x.plus(1);
          }
          return x;
        });
    assertThat(count.into(new long[2], new long[] {0, 5})).containsExactly(20_000, 20_005);
  }

  @Test
  void misuseIsExplained() {
    assertThatThrownBy(
            () -> compile(x -> x.sum().getDouble() > 0 ? x : x.unaryMinus()).apply(ones(2)))
        .hasMessageContaining("has no elements until the function runs");
    assertThatThrownBy(() -> compile(NdArray::not).apply(1, 2))
        .hasMessageContaining("takes 1 arguments, not 2");
    assertThatThrownBy(() -> compile((x, n) -> x.plus(n)).apply(zeros(DType.U8, 1), 300))
        .hasMessageContaining("plus: a value does not fit in u8");
  }
}
