package dev.lockstep.cluster;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.eval;
import static dev.lockstep.Lockstep.iterate;
import static dev.lockstep.Lockstep.mapLong;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.lockstep.Border;
import dev.lockstep.Connectivity;
import dev.lockstep.DType;
import dev.lockstep.Images;
import dev.lockstep.NdArray;
import dev.lockstep.Renumbering;
import dev.lockstep.SparseMatrix;
import dev.lockstep.cluster.count.Counts;
import dev.lockstep.cluster.count.Event;
import dev.lockstep.sparse.Meshes;
import dev.lockstep.sparse.Partition;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CountsTest {
  private static NdArray data(long... shape) {
    return rng(1).integers(0, 100, shape).eval();
  }

  private static Simulation run(String machine, NdArray... results) {
    Simulation simulation = Simulation.of(machine);
    simulation.run(() -> {
      eval(results);
      return machine;
    });
    return simulation;
  }

  private static List<Event> collectives(Simulation simulation) {
    return simulation.counted().stream()
        .filter(event -> event.isCollective() && !event.isLoading())
        .toList();
  }

  private static long total(Simulation simulation, ToLongFunction<Counts> count) {
    return collectives(simulation).stream().map(Event::counts).mapToLong(count).sum();
  }

  private static NdArray heat(NdArray first, int turns) {
    return iterate(first.astype(DType.F64))
        .times(turns)
        .apply(u -> u.plus(Images.laplace(u).times(0.2)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19})
  void predictionsEqualCountsAtAnySize(int seed) {
    Random random = new Random(seed);
    Function<String, String> any =
        choices -> choices.split(" ", -1)[random.nextInt(choices.split(" ", -1).length)];
    String network = any.apply("ring mesh torus hypercube crossbar");
    int processors = network.equals("hypercube") ? 2 << random.nextInt(5) : random.nextInt(2, 40);
    String machine =
        network
            + ":"
            + processors
            + any.apply(
                " ,layout=stripes ,layout=cyclic ,layout=hybrid ,optimiser=off ,window=split ,product=cannon ,product=cube ,reduce=halving ,route=tree");
    NdArray x = data(random.nextInt(9, 90), random.nextInt(9, 90));
    List<Supplier<NdArray>> programs =
        List.of(
            () -> x.window(3, 5).border(Border.WRAP).sum(),
            () -> x.minus(x.sum(0)).transpose(),
            () -> x.cumsum(1).minus(x.max()),
            () -> x.matmul(x.transpose()),
            () -> x.flatten().sort(),
            () -> Images.label(x.gt(50), Connectivity.FULL),
            () -> heat(x, 7));
    for (Supplier<NdArray> program : programs) {
      NdArray result = program.get();
      Simulation simulation = run(machine, result);
      assertThat(result).as(machine).isEqualTo(program.get());
      assertThat(messages(simulation.counted()))
          .as(machine)
          .isNotEmpty()
          .isEqualTo(messages(simulation.predicted()));
    }
  }

  private static List<List<Object>> messages(List<Event> events) {
    return events.stream()
        .filter(Event::isCollective)
        .map(each ->
            List.<Object>of(
                each.kind(),
                each.counts().transfers(),
                each.counts().messages(),
                each.counts().hops(),
                each.counts().words(),
                each.counts().cycles()))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"96, 4, 1", "240, 6, 2", "512, 8, 5", "300, 10, 3"})
  void halosFollowSiegelsFormulas(long side, int root, long reach) {
    NdArray x = data(side, side);
    Supplier<NdArray> smooth =
        () -> x.window(2 * reach + 1, 2 * reach + 1).border(Border.NEAREST).max();
    assertThat(
            total(
                run("mesh:" + root * root + ",window=halo,layout=squares", smooth.get()),
                Counts::transfers))
        .isEqualTo(4 * reach * side / root + 4 * reach * reach);
    assertThat(
            total(
                run("ring:" + root + ",window=halo,layout=stripes", smooth.get()),
                Counts::transfers))
        .isEqualTo(2 * reach * side);
  }

  @Test
  void deepHalosServeSeveralTurnsWhereMessagesAreDear() {
    NdArray x = data(256, 256);
    assertThat(collectives(run("mesh:4,halo=1", heat(x, 48)))).hasSize(48);
    assertThat(collectives(run("mesh:4,halo=5", heat(x, 48)))).hasSize(9 + 3);
    assertThat(collectives(run("mesh:4,costs=1000000/0/0/0/1/1", heat(x, 48)))).hasSize(3);
    assertThat(collectives(run("mesh:4,costs=unit", heat(x, 48)))).hasSize(48);
  }

  @Test
  void aForcedWindowHoldsWithOrWithoutABorder() {
    NdArray x = data(32, 32);
    Simulation sequential = Simulation.of("mesh:1024,layout=32x32,window=sequential");
    sequential.run(() -> x.window(5, 7).sum().eval());
    assertThat(total(sequential, Counts::hops)).isEqualTo(175);
    Simulation bordered =
        run("mesh:1024,layout=32x32,window=split", x.window(5, 7).border(Border.ZERO).sum());
    assertThat(total(bordered, Counts::hops)).isLessThanOrEqualTo(20);
  }

  @Test
  void aNamedLayoutIsObeyedOnAWidePicture() {
    assertThat(Simulation.of("mesh:16,layout=squares").run(data(64, 1024).plus(1)::explain))
        .contains("blocks of [16, 256]");
  }

  @Test
  void transposesAndPrefixesTakeTheirOwnCollectives() {
    NdArray x = data(64, 64);
    assertThat(collectives(run("mesh:16,layout=squares", x.transpose().plus(x))))
        .extracting(Event::kind)
        .containsExactly("all-to-all");
    assertThat(total(run("hypercube:8", data(8).cumsum()), Counts::transfers)).isEqualTo(3);
  }

  @Test
  void aLoopFetchesWhatItDoesNotChangeOnce() {
    NdArray fixed = data(64, 64);
    NdArray last = iterate(data(64, 64)).times(10).apply(u -> u.plus(fixed.transpose()));
    assertThat(collectives(run("mesh:4", last))).hasSize(1);
  }

  @Test
  void unevenWorkIsDealtOut() {
    NdArray steps =
        mapLong(
            data(4096).plus(1),
            n -> {
              long count = 0;
              for (long at = n; at != 1; at = at % 2 == 0 ? at / 2 : 3 * at + 1) {
                count++;
              }
              return count;
            });
    assertThat(Simulation.of("ring:4").run(steps::explain))
        .contains("in 32 blocks of [128]")
        .doesNotContain("all-to-all");
  }

  @Test
  void explainSaysWhereEverythingIsGathered() {
    NdArray x = data(4096);
    assertThat(Simulation.of("ring:4,lookup=replicate").run(x.cumsum().take(data(4096))::explain))
        .contains("gathers the whole array in one place");
    assertThat(Simulation.of("ring:4").run(x.cumsum()::explain))
        .contains("prefix")
        .doesNotContain("one place");
  }

  @Test
  void aCompiledGatherAsksOnceAndForEachElementOnce() {
    NdArray sources = data(512).astype(DType.I32).eval();
    Function<String, Simulation> looped =
        way ->
            run(
                "hypercube:8,lookup=" + way,
                iterate(data(512)).times(5).apply(v -> v.take(sources).plus(1)));
    assertThat(collectives(looped.apply("get")))
        .extracting(Event::kind)
        .containsOnly("get")
        .hasSize(5);
    assertThat(collectives(looped.apply("compiled-get")))
        .extracting(Event::kind)
        .containsOnlyOnce("request")
        .hasSize(6);
    assertThat(total(looped.apply("compiled-gather"), Counts::words))
        .isLessThan(total(looped.apply("compiled-get"), Counts::words));
  }

  @Test
  void aPartitionedMeshSendsOnlyAcrossItsCut() {
    long side = 40;
    SparseMatrix grid = Meshes.rewired(side, 4, 0, 1);
    NdArray shuffle = rng(2).random(side * side).argsort().eval();
    SparseMatrix mesh =
        SparseMatrix.ofCoordinates(
            side * side,
            side * side,
            shuffle.take(grid.rows()),
            shuffle.take(grid.columns()),
            scalar(1L));
    Partition partition = Partition.ofGraph(mesh, 7);
    Renumbering placed = mesh.renumbering(partition.parts());
    NdArray x = data(side * side);
    NdArray product = placed.matrix().matmul(placed.inward(x).eval());
    Simulation simulation = run("crossbar:7,layout=stripes,lookup=compiled-gather", product);
    assertThat(placed.outward(product)).isEqualTo(mesh.matmul(x));
    long words =
        simulation.counted().stream()
            .filter(event -> event.kind().equals("compiled-gather"))
            .mapToLong(event -> event.counts().words())
            .sum();
    assertThat(words).isBetween(1L, 2 * partition.cut() + partition.count());
  }

  @Test
  void moreProcessorsAreNotAlwaysFaster() throws Exception {
    Scaling scaling = new Scaling();
    // Far more than could be computed or stored.
    assertThat(scaling.follow(() -> rng(1).random(1L << 40).sum().getDouble())).isFalse();
    assertThat(scaling.on("hypercube", 64).getLast().efficiency()).isCloseTo(1, within(0.01));
    Scaling small = new Scaling();
    assertThat(small.follow(() -> arange(1 << 20).sum().getLong())).isTrue();
    assertThat(
            Collections.min(
                    small.on("hypercube", 4096), Comparator.comparingDouble(Scaling.Point::seconds))
                .processors())
        .isBetween(2, 64);
  }

  @Test
  void thousandsOfProcessorsGiveTheSameResult() {
    NdArray x = data(200, 200);
    Supplier<NdArray> program = () -> x.window(3, 3).border(Border.ZERO).sum().minus(x.max());
    assertThat(Simulation.of("hypercube:4096").run(program.get()::eval)).isEqualTo(program.get());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "mesh; NETWORK:PROCESSORS",
        "star:4; a network is a ring",
        "hypercube:12; power of two",
        "mesh:0; 1 to 65536",
        "mesh:99999999999; 1 to 65536",
        "mesh:16,layout=3x4; needs 12 processors",
        "mesh:16,layout=blobs; layout is one of squares",
        "mesh:16,colour=red; a setting is one of",
        "mesh:16,embedding=gray; only a hypercube",
        "mesh:16,costs=cheap; costs are"
      })
  void anImpossibleMachineIsNamed(String machine, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Simulation.of(machine))
        .withMessageContaining(message);
  }
}
