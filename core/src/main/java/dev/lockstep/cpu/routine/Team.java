package dev.lockstep.cpu.routine;

import dev.lockstep.scalar.ScalarType;

/** The threads and the temporaries that a routine may use. */
public interface Team {
  /** No two threads have the same member number at once. */
  @FunctionalInterface
  interface Task {
    void run(int member, int index);
  }

  /** Runs the tasks, and stops between them if the evaluation is cancelled. */
  void share(int tasks, Task task);

  /** An array of at least this length, with anything in it. */
  Object borrow(ScalarType type, int length);

  void giveBack(Object array);

  /** Where one of some nearly equal parts of a length starts. */
  static int start(int length, int parts, int part) {
    return (int) ((long) length * part / parts);
  }
}
