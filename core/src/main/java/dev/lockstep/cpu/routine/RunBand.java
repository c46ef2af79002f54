package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The runs that are not zero in some consecutive lines of an array, and the sets that they join.
 */
final class RunBand {
  /** There is room at first for a run in every so many elements. */
  private static final int USUAL_RUN = 16;

  final int firstLine;
  final int endLine;
  final DisjointSets sets = new DisjointSets(Bank.STRIP);

  /** What its members are raised by, once they are among those of all the bands. */
  int base;

  private final int width;
  private final Team team;

  /** For each line, and past the last, its first run. */
  private final int[] firsts;

  // For each run: its first position, the one past its last, its member of the sets, and its value.
  private int[] starts = new int[0];
  private int[] ends = starts;
  private int[] members = starts;
  private long[] values = new long[0];
  private int capacity;

  RunBand(int firstLine, int endLine, int width, Team team) {
    this.firstLine = firstLine;
    this.endLine = endLine;
    this.width = width;
    this.team = team;
    this.firsts = new int[endLine - firstLine + 1];
  }

  /** Adds the next line's runs, as yet in no set. */
  void read(int line, Object array, RunFinder.Cursor cursor) {
    int count = firsts[line - firstLine];
    int from = line * width;
    int start = from;
    long value = 0;
    for (int at = from, to; at < from + width; at = to) {
      to = at + Math.min(Bank.STRIP, from + width - at);
      int found = cursor.find(array, at, to, at == from);
      reserve(count, found + 1);
      for (int i = 0; i < found; i++) {
        // Written whatever its value, and kept only if that is not zero, which needs no branch.
        starts[count] = start;
        values[count] = value;
        start = cursor.starts[i];
        ends[count] = start;
        count += (int) ((value | -value) >>> 63);
        value = cursor.values[i];
      }
    }
    starts[count] = start;
    values[count] = value;
    ends[count] = from + width;
    firsts[line - firstLine + 1] = count + (value == 0 ? 0 : 1);
    Arrays.fill(members, firsts[line - firstLine], count + 1, 0);
  }

  private void reserve(int used, int more) {
    if (capacity - used < more) {
      long elements = (long) (endLine - firstLine) * width;
      int length = (int) Math.min(Math.max(3L * used, elements / USUAL_RUN) + more, elements + 2);
      starts = grown(starts, ScalarType.I32, used, length);
      ends = grown(ends, ScalarType.I32, used, length);
      members = grown(members, ScalarType.I32, used, length);
      values = grown(values, ScalarType.I64, used, length);
      capacity = length;
    }
  }

  @SuppressWarnings("unchecked")
  private <A> A grown(A old, ScalarType type, int used, int length) {
    A array = (A) team.borrow(type, length);
    System.arraycopy(old, 0, array, 0, used);
    team.giveBack(old);
    return array;
  }

  /**
   * Joins a line's runs to those of the same value that they touch in an earlier line.
   *
   * @param slack 1 if corners touch too
   */
  void join(int line, RunBand band, int earlier, int slack, DisjointSets into) {
    int shift = (line - earlier) * width;
    int other = band.firsts[earlier - band.firstLine];
    int last = band.firsts[earlier - band.firstLine + 1];
    for (int run = firsts[line - firstLine], stop = firsts[line - firstLine + 1];
        run < stop;
        run++) {
      int start = starts[run] - shift - slack;
      int end = ends[run] - shift + slack;
      while (other < last && band.ends[other] <= start) {
        other++;
      }
      for (int touched = other; touched < last && band.starts[touched] < end; touched++) {
        if (band.values[touched] != values[run]) {
          continue;
        }
        if (members[run] == 0) {
          members[run] = band.members[touched];
        } else {
          into.unite(base + members[run], band.base + band.members[touched]);
        }
      }
    }
  }

  /** Starts a set for each of a line's runs that touched no other. */
  void enrol(int line) {
    for (int run = firsts[line - firstLine]; run < firsts[line - firstLine + 1]; run++) {
      if (members[run] == 0) {
        members[run] = sets.add();
      }
    }
  }

  /**
   * Marks each change of number and sums the marks, so that no branch depends on a run's length.
   */
  void paint(int[] numbers, int[] labels) {
    int[] marks = new int[Bank.STRIP];
    int runs = firsts[endLine - firstLine];
    int opened = 0;
    int closed = 0;
    int label = 0;
    for (int at = firstLine * width, count; at < endLine * width; at += count) {
      count = Math.min(marks.length, endLine * width - at);
      for (; opened < runs && starts[opened] < at + count; opened++) {
        marks[starts[opened] - at] = numbers[base + members[opened]];
      }
      for (; closed < opened && ends[closed] < at + count; closed++) {
        marks[ends[closed] - at] -= numbers[base + members[closed]];
      }
      label = sumUp(marks, label, labels, at, count);
      Arrays.fill(marks, 0);
    }
    Stream.of(starts, ends, members, values).forEach(team::giveBack);
  }

  private static int sumUp(int[] marks, int first, int[] labels, int at, int count) {
    int label = first;
    for (int i = 0; i < count; i++) {
      label += marks[i];
      labels[at + i] = label;
    }
    return label;
  }
}
