package dev.lockstep.cluster.count;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Siegel §4: a control unit queues instructions while the processors run earlier ones. For a loop
 * over a template's rows and columns, this finds where the arithmetic for its indices is best done.
 * Times are the PASM prototype's, in microseconds.
 */
public final class Overlap {
  private static final int INITIALISE = 4;
  private static final int TEST = 8;
  private static final int INCREMENT = 6;
  private static final int QUEUE = 6;
  private static final int ROW_POINTER = 32;
  private static final int STEP_POINTER = 10;
  private static final int MULTIPLY_ADD = 34;

  /** Working out one element's place from a row and a column. */
  private static final int INDEX = 28;

  private static final Statement SEND = new Statement(17, 8);

  /** Where the index into one array is worked out. */
  public enum Placement {
    PROCESSORS,
    CONTROL_UNIT,
    /** The control unit finds each row, and the processors step along it. */
    SHARED
  }

  /** The processors' part starts once the control unit has done its own. */
  private record Statement(int control, int processors) {}

  /** How long each side is busy, and the whole takes. */
  public record Times(long control, long processors, long total) {}

  private final List<Placement> placements;
  private final List<Statement> eachRow = new ArrayList<>();
  private final List<Statement> eachElement = new ArrayList<>();

  /** With a placement for each array that the loop reads. */
  public Overlap(List<Placement> placements) {
    this.placements = List.copyOf(placements);
    int indexed = Collections.frequency(placements, Placement.PROCESSORS);
    int controlled = Collections.frequency(placements, Placement.CONTROL_UNIT);
    int shared = Collections.frequency(placements, Placement.SHARED);
    eachRow.add(new Statement((controlled + shared) * ROW_POINTER, 0));
    eachRow.addAll(Collections.nCopies(shared + Math.min(1, indexed), SEND));
    eachElement.add(new Statement(controlled * STEP_POINTER, 0));
    eachElement.addAll(Collections.nCopies(controlled + Math.min(1, indexed), SEND));
    eachElement.add(new Statement(QUEUE, MULTIPLY_ADD + indexed * INDEX + shared * STEP_POINTER));
  }

  /** The quickest of all the placements, for a loop that reads so many arrays. */
  public static Overlap best(int arrays, int rows, int columns) {
    List<Overlap> all = new ArrayList<>();
    for (int indexed = 0; indexed <= arrays; indexed++) {
      for (int shared = 0; indexed + shared <= arrays; shared++) {
        List<Placement> placements =
            new ArrayList<>(Collections.nCopies(indexed, Placement.PROCESSORS));
        placements.addAll(Collections.nCopies(shared, Placement.SHARED));
        placements.addAll(Collections.nCopies(arrays - indexed - shared, Placement.CONTROL_UNIT));
        all.add(new Overlap(placements));
      }
    }
    return Collections.min(
        all, Comparator.comparingLong(each -> each.predicted(rows, columns).total()));
  }

  public List<Placement> placements() {
    return placements;
  }

  /** The paper's formula: the busier side sets the pace, and the other shows only at one end. */
  public Times predicted(int rows, int columns) {
    Times one = simulated(1, 1);
    long control =
        INITIALISE
            + TEST
            + rows
                * (sum(eachRow, Statement::control)
                    + INITIALISE
                    + 2L * TEST
                    + INCREMENT
                    + columns * (sum(eachElement, Statement::control) + TEST + INCREMENT));
    long processors =
        rows
            * (sum(eachRow, Statement::processors)
                + columns * sum(eachElement, Statement::processors));
    return new Times(
        control,
        processors,
        Math.max(control + one.total - one.control, processors + idleAtFirst()));
  }

  private static long sum(List<Statement> statements, ToIntFunction<Statement> side) {
    return statements.stream().mapToInt(side).sum();
  }

  private long idleAtFirst() {
    Clocks clocks = run(1, 1);
    return clocks.finished - clocks.busy;
  }

  /** With a clock for each side, and a queue between them. */
  public Times simulated(int rows, int columns) {
    Clocks clocks = run(rows, columns);
    return new Times(clocks.control, clocks.busy, Math.max(clocks.control, clocks.finished));
  }

  private static final class Clocks {
    long control;
    long finished;
    long busy;

    void run(Statement statement) {
      control += statement.control();
      if (statement.processors() > 0) {
        finished = Math.max(finished, control) + statement.processors();
        busy += statement.processors();
      }
    }

    void loop(int turns, Runnable body) {
      control += INITIALISE + TEST;
      for (int turn = 0; turn < turns; turn++) {
        body.run();
        control += INCREMENT + TEST;
      }
    }
  }

  private Clocks run(int rows, int columns) {
    Clocks clocks = new Clocks();
    clocks.loop(
        rows,
        () -> {
          eachRow.forEach(clocks::run);
          clocks.loop(columns, () -> eachElement.forEach(clocks::run));
        });
    return clocks;
  }
}
