package dev.lockstep.cpu;

import dev.lockstep.engine.Settings;
import dev.lockstep.plan.ScanOrder;
import dev.lockstep.plan.Stage;
import dev.lockstep.scalar.Range;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deals the tiles of a stage out to threads, and runs the feeders ahead of each tile. */
final class StageRun implements Runnable {
  /** Subtrees of a split reduction for each thread, so that a slow thread holds up little. */
  private static final int PARTS_PER_THREAD = 4;

  private static final long BRIEF_NANOS = 20_000;

  private final StageCode code;
  private final Stage stage;
  private final Run run;
  private @Nullable Worker[] workers = new Worker[1];

  private boolean wasBrief;

  StageRun(StageCode code, Run run) {
    this.code = code;
    this.stage = code.stage;
    this.run = run;
  }

  @Override
  public void run() {
    int threads = code.parallel ? Settings.threads() : 1;
    if (workers.length < threads) {
      workers = Arrays.copyOf(workers, threads);
    }
    if (code.splitsReduction) {
      splitReduction(threads);
    } else if (code.scan != null) {
      ScanOrder scan = code.scan;
      run.relay.run(threads, code.tiles, (member, tile) -> worker(member).scanTile(scan, tile));
    } else if (!code.parallel) {
      for (long tile = 0; tile < code.tiles; tile++) {
        worker(0).tile(tile);
      }
    } else if (code.unpredictable && !stage.slides()) {
      aloneWhileBrief(threads);
    } else {
      long runs = stage.runs(threads);
      Crew.run(threads, runs, (member, index) -> worker(member).tiles(index, runs));
    }
    release();
  }

  /** Computes some positions on this thread, from what the buffers hold now. */
  void part(long from, long to) {
    Worker worker = worker(0);
    worker.root.release();
    worker.feeding.forget();
    long tile = code.feeders.isEmpty() ? to - from : stage.tile();
    for (long at = from; at < to; at += tile) {
      worker.compute(at, Math.min(to, at + tile));
    }
  }

  void release() {
    for (Worker worker : workers) {
      if (worker != null) {
        worker.release();
      }
    }
  }

  /**
   * Work of unknown cost that was brief last time stays on this thread until it proves otherwise.
   */
  private void aloneWhileBrief(int threads) {
    long start = System.nanoTime();
    long done = 0;
    while (wasBrief && done < code.tiles && System.nanoTime() - start < BRIEF_NANOS) {
      worker(0).tile(done++);
    }
    long first = done;
    if (first < code.tiles) {
      Crew.run(threads, code.tiles - first, (member, tile) -> worker(member).tile(first + tile));
    }
    wasBrief = System.nanoTime() - start < BRIEF_NANOS;
  }

  /**
   * Threads take subtrees of the one fixed merge tree, so their number cannot change the result.
   */
  private void splitReduction(int threads) {
    ReductionTemplate template = (ReductionTemplate) code.root;
    List<ReductionTemplate.Group> groups = template.groups(0, code.size);
    int wanted = !code.parallel ? 1 : Math.ceilDiv(PARTS_PER_THREAD * threads, groups.size());
    List<Range> parts = template.subtrees(wanted);
    Object[][] partials = new Object[groups.size() * parts.size()][];
    Crew.run(
        threads,
        partials.length,
        (member, task) -> {
          Worker worker = worker(member);
          ReductionTemplate.Group group = groups.get((int) (task / parts.size()));
          partials[(int) task] =
              ((ReductionRunner) worker.root)
                  .partial(
                      group,
                      parts.get((int) (task % parts.size())),
                      elements -> worker.feeding.feed(group.positions(), elements));
        });
    for (int i = 0; i < groups.size(); i++) {
      ((ReductionRunner) worker(0).root)
          .complete(
              groups.get(i),
              Arrays.asList(partials).subList(i * parts.size(), (i + 1) * parts.size()));
    }
  }

  private Worker worker(int member) {
    Worker worker = workers[member];
    if (worker == null) {
      worker = new Worker(run.memory(member));
      workers[member] = worker;
    }
    return worker;
  }

  /** One thread's runners for the stage. */
  private final class Worker {
    private final Feeding feeding;
    private final Template.Runner root;

    Worker(Memory memory) {
      this.root = code.root.newRunner(memory);
      this.feeding = new Feeding(code, memory);
    }

    /** One of some equal runs of consecutive tiles. */
    void tiles(long index, long runs) {
      long each = code.tiles / runs;
      long first = index * each + Math.min(index, code.tiles % runs);
      long end = first + each + (index < code.tiles % runs ? 1 : 0);
      for (long tile = first; tile < end; tile++) {
        tile(tile);
      }
    }

    void tile(long tile) {
      long from = tile * stage.tile();
      compute(from, Math.min(code.size, from + stage.tile()));
    }

    void scanTile(ScanOrder scan, long tile) {
      for (long step = 0; step < scan.steps(); step++) {
        Range positions = scan.positions(tile, step);
        compute(positions.min(), positions.max() + 1);
      }
    }

    private void compute(long from, long to) {
      run.checkCancelled();
      if (!code.feeders.isEmpty()) {
        feeding.feed(new Range(from, to - 1), null);
      }
      root.compute(from, to);
    }

    void release() {
      root.release();
      feeding.release();
    }
  }
}
