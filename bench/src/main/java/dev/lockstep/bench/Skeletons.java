package dev.lockstep.bench;

import static dev.lockstep.Lockstep.abs;
import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.eval;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.minimum;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.withThreads;
import static dev.lockstep.skeleton.Skeleton.farm;
import static dev.lockstep.skeleton.Skeleton.seq;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.p3l.P3lModule;
import dev.lockstep.p3l.P3lProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times each P3L example against the same program on the Java API, and a farm against a plain loop
 * on one thread. Both sides build their graphs at each call.
 */
public final class Skeletons {
  private static final int IMAGES = 1000;
  private static final int JIT_SECONDS = 6;

  private final Path examples;
  private final List<Contest> contests = new ArrayList<>();

  private Skeletons(Path examples) {
    this.examples = examples;
  }

  /** Takes the folder of the examples. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Skeletons cases = new Skeletons(Path.of(args[0]));
    for (int side : new int[] {2000, 150}) {
      cases.example("smooth", side, () -> picture(side, side), x -> List.of(smooth(x)));
      cases.example(
          "life", side / 3, () -> rng(1).random(side / 3, side / 3).lt(0.3), x -> List.of(life(x)));
      cases.example(
          "matmul",
          side / 2,
          () -> rng(1).random(DType.F32, side / 2, side / 2),
          x -> List.of(x.matmul(x)));
      cases.example(
          "pi",
          side,
          () -> linspace(0, 1, (long) side * side),
          x -> List.of(scalar(4).div(x.times(x).plus(1)).mean()));
      cases.example("edges", side, () -> picture(side, side, 3), Skeletons::edges);
    }
    cases.farmed("smoothing in memory", Skeletons::inMemory);
    cases.farmed("PNG to PNG", Skeletons::throughFiles);
    Contest.printAll(cases.contests, Skeletons.class, args);
  }

  private static NdArray picture(long... shape) {
    return rng(1).integers(0, 256, shape).astype(DType.U8);
  }

  private static NdArray smooth(NdArray image) {
    return image.window(3, 3).border(Border.NEAREST).sum().plus(4).floorDiv(9).astype(DType.U8);
  }

  private static NdArray life(NdArray first) {
    return iterate(first, ones(DType.BOOL))
        .times(1000)
        .until(state -> state.get(1).not())
        .applyAll(state -> {
          NdArray alive = state.getFirst();
          NdArray count = alive.window(3, 3).border(Border.ZERO).sum();
          NdArray next = count.eq(3).or(alive.and(count.eq(4)));
          return List.of(next, next.ne(alive).any());
        })
        .getFirst();
  }

  private static List<NdArray> edges(NdArray image) {
    NdArray across = abs(Images.sobel(image, 1, Border.NEAREST, 0, 1));
    NdArray down = abs(Images.sobel(image, 0, Border.NEAREST, 0, 1));
    NdArray edges = minimum(across.plus(down).floorDiv(2), 255).astype(DType.U8);
    return List.of(edges, edges.sum());
  }

  private void example(
      String name, int side, Supplier<NdArray> input, Function<NdArray, List<NdArray>> java) {
    contests.add(
        new Contest(
            name + ", side " + side,
            () -> {
              P3lModule module =
                  unchecked(() -> P3lProgram.load(examples.resolve(name + ".p3l")).main());
              NdArray x = input.get().eval();
              NdArray[] inputs =
                  Collections.nCopies(module.inputs().size(), x).toArray(new NdArray[0]);
              if (!allclose(module.apply(inputs).getFirst(), java.apply(x).getFirst())) {
                throw new IllegalStateException(name + " differs from its Java form");
              }
              return new Contest.Pair(
                  () -> eval(module.apply(inputs).toArray(new NdArray[0])),
                  () -> eval(java.apply(x).toArray(new NdArray[0])));
            }));
  }

  private static IntFunction<Object> inMemory() {
    NdArray all = picture(IMAGES, 256, 256).eval();
    List<NdArray> images = IntStream.range(0, IMAGES).mapToObj(i -> all.get(i).eval()).toList();
    return index -> smooth(images.get(index)).eval();
  }

  private static IntFunction<Object> throughFiles() {
    Path folder = unchecked(() -> Files.createTempDirectory("lockstep"));
    Path in = folder.resolve("in.png");
    Stream.of(folder, in).forEach(file -> file.toFile().deleteOnExit());
    unchecked(() -> {
      ArrayFiles.write(in, picture(64, 64));
      return in;
    });
    return index ->
        unchecked(() -> {
          Path out = folder.resolve(index + ".png");
          ArrayFiles.write(out, smooth(ArrayFiles.read(in)));
          return Files.deleteIfExists(out);
        });
  }

  private void farmed(String name, Supplier<IntFunction<Object>> jobs) {
    contests.add(
        new Contest(
            "a farm of " + IMAGES + ", " + name,
            () -> {
              IntFunction<Object> job = jobs.get();
              Contest.Pair pair =
                  new Contest.Pair(
                      () ->
                          farm(seq((Integer index) -> job.apply(index)))
                              .run(IntStream.range(0, IMAGES).boxed(), _ -> {}),
                      () ->
                          withThreads(
                              1,
                              () ->
                                  IntStream.range(0, IMAGES)
                                      .mapToObj(job)
                                      .reduce((_, last) -> last)));
              // While the JIT is at work, it has the second core.
              for (long start = System.nanoTime(); Timing.secondsSince(start) < JIT_SECONDS; ) {
                pair.first().run();
              }
              return pair;
            }));
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
