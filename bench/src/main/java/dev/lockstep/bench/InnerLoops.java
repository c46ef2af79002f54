package dev.lockstep.bench;

import static dev.lockstep.Lockstep.compile;
import static dev.lockstep.Lockstep.exp;
import static dev.lockstep.Lockstep.log;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.sin;
import static dev.lockstep.Lockstep.where;

import dev.lockstep.Compiled;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.lang.reflect.Array;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds for each element of one kernel, on one thread, with its data in cache. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Dlockstep.threads=1")
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class InnerLoops {
  private static final int SIDE = 128;

  @Param({"select", "exp", "log", "sin", "pow", "sum", "max", "var", "column sums", "transpose"})
  public String loop;

  @Param({"F32", "F64"})
  public DType type;

  private Compiled function;
  private NdArray input;
  private Object output;

  public InnerLoops() {}

  @Setup
  public void prepare() {
    function = compile(this::body);
    input = rng(1).random(type, SIDE, SIDE).eval();
    output = Array.newInstance(type.primitive(), (int) function.apply(input).size());
  }

  private NdArray body(NdArray x) {
    return switch (loop) {
      case "select" -> where(x.gt(0.5), x.times(x), 0);
      case "exp" -> exp(x);
      case "log" -> log(x);
      case "sin" -> sin(x);
      case "pow" -> x.pow(2.4);
      case "sum" -> x.sum();
      case "max" -> x.max();
      case "var" -> x.var();
      case "column sums" -> x.sum(0);
      case "transpose" -> x.transpose();
      default -> throw new IllegalArgumentException("no loop is named " + loop);
    };
  }

  @Benchmark
  @OperationsPerInvocation(SIDE * SIDE)
  public Object run() {
    return function.into(output, input);
  }
}
