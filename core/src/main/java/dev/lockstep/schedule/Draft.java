package dev.lockstep.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A schedule that is being written. It knows where each value starts, and so keeps their order. */
final class Draft {
  /** A step, and how far from the site its first element lies. */
  record Value(int step, List<Long> first) {}

  private final List<Schedule.Step> steps = new ArrayList<>();
  final Value own;

  Draft(int rank) {
    this.own = add(new Schedule.Own(), Collections.nCopies(rank, 0L));
  }

  Value start(Value value) {
    return add(new Schedule.Start(value.step()), value.first());
  }

  Value fetch(Value value, int axis, long distance) {
    List<Long> along = new ArrayList<>(own.first());
    along.set(axis, distance);
    return fetch(value, along);
  }

  Value fetch(Value value, List<Long> distance) {
    if (distance.equals(own.first())) {
      return value;
    }
    return add(
        new Schedule.Fetch(value.step(), List.copyOf(distance)),
        IntStream.range(0, distance.size())
            .mapToObj(axis -> value.first().get(axis) + distance.get(axis))
            .toList());
  }

  Value combine(Value a, Value b) {
    return isBefore(b, a)
        ? combine(b, a)
        : add(new Schedule.Combine(a.step(), b.step()), a.first());
  }

  /** Takes {@code length} elements off either end, along an axis. */
  Value remove(Value whole, Value end, int axis, long length) {
    List<Long> first = new ArrayList<>(whole.first());
    first.set(axis, first.get(axis) + (isBefore(whole, end) ? 0 : length));
    return add(new Schedule.Remove(whole.step(), end.step()), first);
  }

  Schedule build() {
    return new Schedule(List.copyOf(steps));
  }

  private static boolean isBefore(Value a, Value b) {
    return Arrays.compare(a.first().toArray(Long[]::new), b.first().toArray(Long[]::new)) < 0;
  }

  private Value add(Schedule.Step step, List<Long> first) {
    steps.add(step);
    return new Value(steps.size() - 1, first);
  }
}
