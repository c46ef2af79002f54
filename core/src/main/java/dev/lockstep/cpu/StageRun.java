package dev.lockstep.cpu;

import dev.lockstep.engine.Settings;
import dev.lockstep.plan.Buffer;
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
    } else if (threads == 1) {
      for (long tile = 0; tile < code.tiles; tile++) {
        worker(0).tile(tile);
      }
    } else if (code.unpredictable) {
      aloneWhileBrief(threads);
    } else {
      Crew.run(threads, code.tiles, (member, tile) -> worker(member).tile(tile));
    }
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
    int wanted = threads == 1 ? 1 : Math.ceilDiv(PARTS_PER_THREAD * threads, groups.size());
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
                      elements -> worker.feed(group.positions(), elements));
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
    private final Memory memory;
    private final Template.Runner[] feeders;
    private final Template.Runner root;

    Worker(Memory memory) {
      this.memory = memory;
      this.root = code.root.newRunner(memory);
      this.feeders = new Template.Runner[code.feeders.size()];
      Arrays.setAll(feeders, i -> code.feeders.get(i).newRunner(memory));
    }

    void tile(long tile) {
      run.checkCancelled();
      long from = tile * stage.tile();
      long to = Math.min(code.size, from + stage.tile());
      if (feeders.length > 0) {
        feed(new Range(from, to - 1), null);
      }
      root.compute(from, to);
    }

    void scanTile(ScanOrder scan, long tile) {
      for (long step = 0; step < scan.steps(); step++) {
        run.checkCancelled();
        Range positions = scan.positions(tile, step);
        feed(positions, null);
        root.compute(positions.min(), positions.max() + 1);
      }
    }

    void feed(Range positions, @Nullable Range elements) {
      if (feeders.length == 0) {
        return;
      }
      @Nullable Range[] needs = code.bounds.needs(positions, elements);
      for (int i = 0; i < feeders.length; i++) {
        Range need = needs[i];
        if (need != null && !code.feeders.get(i).borrow(need, memory)) {
          for (Buffer result : stage.feeders().get(i).results()) {
            if (result.equals(code.inPlace) && need.equals(positions)) {
              memory.borrow(result, code.results[0], 0);
            } else {
              memory.moveWindow(result, need);
            }
          }
          feeders[i].compute(need.min(), need.max() + 1);
        }
      }
    }

    void release() {
      root.release();
      for (int i = 0; i < feeders.length; i++) {
        feeders[i].release();
        stage.feeders().get(i).results().forEach(memory::closeWindow);
      }
    }
  }
}
