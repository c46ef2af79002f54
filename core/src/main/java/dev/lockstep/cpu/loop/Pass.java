package dev.lockstep.cpu.loop;

import java.util.List;

/** Some of a loop's work on a strip. */
sealed interface Pass permits TieredSegment, Repetition, Repetition.Together, Pass.Sequence {
  Pass NOTHING = new Sequence(new Pass[0], new Pass[0]);

  void run(Frame frame, int count);

  /** Adds how each of its main loops runs, for {@code explain}. */
  void describe(List<String> statuses);

  /**
   * Passes in a row.
   *
   * @param once those that come first, and work out uniform values for a single element
   */
  @SuppressWarnings("ArrayRecordComponent") // Private to this package, and quicker to walk.
  record Sequence(Pass[] once, Pass[] each) implements Pass {
    @Override
    public void run(Frame frame, int count) {
      for (Pass pass : once) {
        pass.run(frame, 1);
      }
      for (Pass pass : each) {
        pass.run(frame, count);
      }
    }

    @Override
    public void describe(List<String> statuses) {
      for (Pass pass : each) {
        pass.describe(statuses);
      }
    }
  }
}
