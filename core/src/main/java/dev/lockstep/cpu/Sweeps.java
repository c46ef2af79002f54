package dev.lockstep.cpu;

import dev.lockstep.cpu.routine.PerMember;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Plan;
import dev.lockstep.plan.Skew;
import dev.lockstep.plan.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Runs several turns of a loop in each sweep of memory, as a {@link Skew} allows. A <em>level</em>
 * is one stage of one turn. Each thread takes some rows, which narrow from level to level, and then
 * the wedges between them are filled in. So nothing is computed twice.
 */
final class Sweeps {
  private final Plan plan;
  private final Skew skew;
  private final Run outer;
  private final LongConsumer progress;
  private final int parts;

  /** Those that wait for the next sweep. */
  private final List<Turn> turns = new ArrayList<>();

  private long finished;

  /** For each member, the state of the body's stages. */
  private final PerMember<Run> runs;

  private final Map<Buffer, Object> temporaries = new HashMap<>();

  @SuppressWarnings("ArrayRecordComponent")
  private record Turn(Storage[] inputs, Object[] outputs) {}

  Sweeps(CpuExecutable body, Skew skew, Run outer, LongConsumer progress) {
    this.progress = progress;
    this.plan = body.plan;
    this.skew = skew;
    this.outer = outer;
    this.parts = plan.outputs().size();
    for (Stage stage : plan.stages()) {
      for (Buffer result : stage.root().results()) {
        if (!plan.outputs().contains(result)) {
          temporaries.put(result, Pool.take(result.type(), HeapStorage.length(result.shape())));
        }
      }
    }
    this.runs =
        new PerMember<>(_ -> {
          Run run = body.newRun();
          temporaries.forEach(run::bind);
          return run;
        });
  }

  /** Takes a turn now or later. */
  void add(Storage[] inputs, Object[] outputs) {
    turns.add(new Turn(inputs, outputs));
    if (turns.size() == skew.turns()) {
      flush();
    }
  }

  private void flush() {
    sweep();
    turns.forEach(_ -> progress.accept(++finished));
    turns.clear();
  }

  private void sweep() {
    int levels = turns.size() * plan.stages().size();
    long rows = skew.rows();
    int shares = Math.clamp(rows / Math.max(1, 2L * levels * skew.reach()), 1, Settings.threads());
    Crew.run(
        shares,
        shares,
        (member, share) -> {
          long first = rows * share / shares;
          long end = rows * (share + 1) / shares;
          for (long front = first; front < end; front += skew.band()) {
            for (int level = 0; level < levels; level++) {
              long lag = level * skew.reach();
              compute(
                  member,
                  level,
                  Math.max(front - lag, first + lag),
                  Math.min(front + skew.band(), end) - lag);
            }
          }
        });
    Crew.run(
        shares,
        shares,
        (member, share) -> {
          long seam = rows * share / shares;
          for (int level = 1; level < levels; level++) {
            long lag = level * skew.reach();
            compute(
                member,
                level,
                Math.floorMod(seam - lag, rows),
                share == 0 && lag > 0 ? rows : seam);
            compute(member, level, seam, seam + lag);
          }
        });
  }

  private void compute(int member, int level, long fromRow, long toRow) {
    if (fromRow >= toRow) {
      return;
    }
    outer.checkCancelled();
    Run run = runs.get(member);
    Turn turn = turns.get(level / plan.stages().size());
    for (int slot = 0; slot < plan.inputs(); slot++) {
      run.bind(plan.buffers().get(slot), ((HeapStorage) turn.inputs()[slot]).array());
    }
    for (int part = 0; part < parts; part++) {
      run.bind(plan.outputs().get(part), turn.outputs()[part]);
    }
    int stage = level % plan.stages().size();
    long row = plan.stages().get(stage).size() / skew.rows();
    run.stage(stage).part(fromRow * row, toRow * row);
  }

  /** Takes the turns that are left, and gives back its temporaries. */
  void finish() {
    flush();
    runs.forEach(run ->
        IntStream.range(0, plan.stages().size()).forEach(stage -> run.stage(stage).release()));
    temporaries.values().forEach(Pool::give);
  }
}
