package dev.lockstep.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Windowing;
import dev.lockstep.scalar.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchedulesTest {
  /** Maniatty's table, as hops, messages and operations for one iteration. */
  @ParameterizedTest
  @CsvSource({
    "2, 15, 225/29/30, 106/15/16, 15/5/6, 15/7/7",
    "5, 7, 175/34/35, 31/10/11, 10/6/7, 10/7/7",
    "8, 8, 448/63/64, 56/14/15, 14/6/6, 14/6/6",
    "25, 25, 15000/624/625, 600/48/49, 48/10/12, 48/12/12"
  })
  void countsMatchThePapersTable(
      int rows,
      int columns,
      String sequential,
      String commutative,
      String intersect,
      String split) {
    assertThat(
            Stream.of(
                    Windowing.SEQUENTIAL,
                    Windowing.COMMUTATIVE,
                    Windowing.INTERSECT,
                    Windowing.SPLIT)
                .map(method -> Schedules.of(method, Shape.of(rows, columns), null, true))
                .map(schedule ->
                    schedule.hops() + "/" + schedule.messages() + "/" + schedule.operations()))
        .containsExactly(sequential, commutative, intersect, split);
  }

  @Test
  void everyScheduleCoversItsWindowOnceAndInOrderWithinThePapersBounds() {
    for (long width = 2; width <= 130; width++) {
      int log = Long.SIZE - Long.numberOfLeadingZeros(width - 1);
      for (long offset = 0; offset < width; offset++) {
        for (Windowing method : Windowing.values()) {
          if (method == Windowing.BLOCKS
              || (method == Windowing.PREFIX && Long.bitCount(width) > 1)) {
            continue;
          }
          for (boolean subtracts : List.of(false, true)) {
            Schedule schedule = Schedules.of(method, Shape.of(width), List.of(offset), subtracts);
            assertThat(covered(schedule, subtracts))
                .isEqualTo(new Range(-offset, width - 1 - offset));
            if (method == Windowing.SPLIT || method == Windowing.PREFIX) {
              assertThat(schedule.hops()).isEqualTo(width - 1);
              assertThat(schedule.operations()).isLessThanOrEqualTo(2L * log);
            } else if (method == Windowing.INTERSECT && subtracts) {
              assertThat(schedule.hops()).isLessThanOrEqualTo(width - 1 + width / 2);
              assertThat(schedule.operations()).isLessThanOrEqualTo(3L * log / 2);
            }
          }
        }
      }
    }
  }

  /** The offsets whose elements the result holds. */
  private static Range covered(Schedule schedule, boolean subtracts) {
    List<Range> runs = new ArrayList<>();
    for (Schedule.Step step : schedule.steps()) {
      List<Range> operands = step.operands().stream().map(runs::get).toList();
      runs.add(
          switch (step) {
            case Schedule.Own _ -> Range.of(0);
            case Schedule.Start _ -> operands.getFirst();
            case Schedule.Fetch fetch ->
                operands.getFirst().plus(Range.of(fetch.distance().getFirst()));
            case Schedule.Combine _ -> {
              require(operands.get(0).max() + 1 == operands.get(1).min());
              yield operands.get(0).union(operands.get(1));
            }
            case Schedule.Remove _ -> {
              Range whole = operands.get(0);
              Range end = operands.get(1);
              require(subtracts && (whole.min() == end.min() || whole.max() == end.max()));
              yield whole.min() == end.min()
                  ? new Range(end.max() + 1, whole.max())
                  : new Range(whole.min(), end.min() - 1);
            }
          });
    }
    return runs.getLast();
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new AssertionError("the runs do not fit together");
    }
  }

  /** The least numbers that need so many additions, and so where the binary method loses most. */
  @ParameterizedTest
  @CsvSource({
    "15, 5",
    "19, 6",
    "29, 7",
    "47, 8",
    "71, 9",
    "127, 10",
    "191, 11",
    "379, 12",
    "607, 13",
    "1000, 12",
    "4096, 12"
  })
  void theSearchFindsAShortestChain(long width, long additions) {
    assertThat(Schedules.of(Windowing.SHORTEST, Shape.of(width), null, false).operations())
        .isEqualTo(additions);
  }

  @Test
  void temporariesAreReused() {
    assertThat(Schedules.of(Windowing.SEQUENTIAL, Shape.of(25, 25), null, false).temporaries())
        .isEqualTo(2);
    assertThat(Schedules.of(Windowing.PREFIX, Shape.of(64), null, false).temporaries())
        .isEqualTo(2);
    assertThat(Schedules.of(Windowing.INTERSECT, Shape.of(25), null, false).temporaries())
        .isEqualTo(3);
  }
}
