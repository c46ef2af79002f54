package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Bounds;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Cost;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.ScanOrder;
import dev.lockstep.plan.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stage with a template for each kernel. */
final class StageCode implements Work {
  /** Below this estimate, handing work to another thread takes longer than doing it. */
  private static final double PARALLEL_NANOS = 5_000;

  final Stage stage;
  final List<Template> feeders = new ArrayList<>();
  final Template root;
  final Bounds bounds;
  final @Nullable Buffer inPlace;
  final Buffer[] results;

  final @Nullable ScanOrder scan;
  final long size;
  final long tiles;
  final boolean splitsReduction;
  final boolean unpredictable;
  final boolean parallel;

  StageCode(Stage stage, Loops loops) {
    this.stage = stage;
    this.scan = stage.scanOrder();
    this.inPlace = stage.inPlace();
    this.bounds = new Bounds(stage);
    this.root = Template.of(stage.root(), loops);
    this.results = stage.root().results().toArray(new Buffer[0]);
    this.size = stage.size();
    this.splitsReduction = stage.splitsReduction();
    this.tiles = stage.tiles();
    double operations = stage.root().operations();
    for (Kernel feeder : stage.feeders()) {
      feeders.add(Template.of(feeder, loops));
      operations += feeder.operations();
    }
    this.unpredictable = stage.root().isUnpredictable();
    boolean mayBeLong = new Cost(operations, 0).nanos() > PARALLEL_NANOS || unpredictable;
    this.parallel = (tiles > 1 || splitsReduction) && mayBeLong;
  }

  @Override
  public Runnable in(Run run) {
    return new StageRun(this, run);
  }

  @Override
  public void describe(Map<Kernel, List<String>> notes) {
    for (int i = 0; i < feeders.size(); i++) {
      notes.put(stage.feeders().get(i), feeders.get(i).notes());
    }
    List<String> ofRoot = new ArrayList<>(root.notes());
    ofRoot.add(parallel ? "on all threads" : "on one thread");
    notes.put(stage.root(), ofRoot);
  }
}
