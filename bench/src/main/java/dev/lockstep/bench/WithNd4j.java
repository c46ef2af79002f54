package dev.lockstep.bench;

import static org.nd4j.linalg.ops.transforms.Transforms.asin;
import static org.nd4j.linalg.ops.transforms.Transforms.cos;
import static org.nd4j.linalg.ops.transforms.Transforms.exp;
import static org.nd4j.linalg.ops.transforms.Transforms.pow;
import static org.nd4j.linalg.ops.transforms.Transforms.sin;
import static org.nd4j.linalg.ops.transforms.Transforms.softmax;
import static org.nd4j.linalg.ops.transforms.Transforms.sqrt;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Workloads on ND4J's native backend, in place where it allows that, and in a workspace that
 * recycles the rest.
 */
final class WithNd4j {
  private WithNd4j() {}

  @SuppressWarnings("try") // The workspace only has to be open.
  static Rivals.Job job(String name, List<NdArray> inputs) {
    INDArray a = of(inputs.getFirst());
    INDArray b = of(inputs.getLast());
    Supplier<INDArray> work =
        switch (name) {
          case "masked_add" -> () -> a.add(b).muli(a.gt(b).castTo(DataType.FLOAT));
          case "haversine" ->
              () -> {
                INDArray north = sin(a.sub(0.7).divi(2), false);
                INDArray east = sin(b.add(1.3).divi(2), false);
                return asin(
                        sqrt(
                            north
                                .muli(north)
                                .addi(east.muli(east).muli(cos(a)).muli(Math.cos(0.7))),
                            false),
                        false)
                    .muli(12742);
              };
          case "tone_curve" ->
              () -> {
                INDArray linear =
                    where(a.lte(0.04045), a.div(12.92), pow(a.add(0.055).divi(1.055), 2.4, false));
                return where(
                    linear.gt(0.5), exp(linear.mul(-2).addi(1), false).muli(-0.5).addi(1), linear);
              };
          case "softmax" -> () -> softmax(a);
          case "transpose" -> () -> a.transpose().dup('c');
          case "matmul" -> () -> a.mmul(b);
          case "prefix_sum" -> () -> a.cumsum(0);
          case "sort" -> () -> Nd4j.sort(a.dup(), true);
          default -> throw new IllegalArgumentException("nothing in ND4J is written for " + name);
        };
    Runnable run =
        () -> {
          try (MemoryWorkspace _ = Nd4j.getWorkspaceManager().getAndActivateWorkspace("run")) {
            Objects.requireNonNull(work.get());
          }
        };
    NdArray like = inputs.getFirst();
    return new Rivals.Job(
        run,
        () ->
            Lockstep.wrap(work.get().dup('c').data().asDouble())
                .astype(like.dtype())
                .reshape(like.shape()));
  }

  private static INDArray where(INDArray condition, INDArray yes, INDArray no) {
    INDArray mask = condition.castTo(yes.dataType());
    return yes.muli(mask).addi(mask.rsubi(1).muli(no));
  }

  private static INDArray of(NdArray x) {
    return (x.dtype() == DType.F32
            ? Nd4j.createFromArray(x.toFloatArray())
            : Nd4j.createFromArray(x.toDoubleArray()))
        .reshape(x.shape());
  }
}
