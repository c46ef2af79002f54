package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.engine.Settings;
import dev.lockstep.scalar.Range;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sorts one long row on all threads. Its keys are counted and then dealt into buckets, stably,
 * which is the only pass that writes to far places. Buckets outside the wanted ranks are left out.
 */
final class LongRow {
  private static final int BUCKET = 1 << 14;
  private static final int MAX_BUCKETS = 1024;
  private static final int MIN_PART = 1 << 14;

  private final SortJob job;
  private final int row;
  private final Team team;
  private final PerMember<RadixSort> sorts;
  private final int parts;

  LongRow(SortJob job, int row, Team team, PerMember<RadixSort> sorts) {
    this.job = job;
    this.row = row;
    this.team = team;
    this.sorts = sorts;
    this.parts =
        Math.clamp(
            job.length / MIN_PART, 1, counts(job) ? Settings.threads() : 4 * Settings.threads());
  }

  /** Narrow values need only be counted. */
  static boolean counts(SortJob job) {
    return !job.wantsIndices && job.type.bits() <= Short.SIZE;
  }

  /** Is told when the tools hold a strip of a part's keys, and the index of the first. */
  private interface Visitor {
    void visit(SortTools tools, int part, int count, int index);
  }

  private void inStrips(Visitor visitor) {
    team.share(
        parts,
        (member, part) -> {
          SortTools tools = sorts.get(member).tools;
          int end = Team.start(job.length, parts, part + 1);
          for (int index = Team.start(job.length, parts, part), count;
              index < end;
              index += count) {
            count = Math.min(Bank.STRIP, end - index);
            tools.encode(row * job.length + index, count, tools.keys, 0);
            visitor.visit(tools, part, count, index);
          }
        });
  }

  void sort(Object result) {
    if (counts(job)) {
      byCounting();
      return;
    }
    Buckets buckets = sample();
    int[][] cursors = new int[parts][buckets.count()];
    inStrips((tools, part, count, _) -> {
      buckets.classify(tools, count);
      tools.tally(count, cursors[part]);
    });
    int[] starts = startsFrom(cursors);
    int first = bucketOfRank(starts, job.first);
    int last = bucketOfRank(starts, job.first + job.wanted - 1);
    if (buckets.low(last) == buckets.high(last)) {
      // Equal keys are in order already, so those past the wanted ranks need no room.
      starts[last + 1] = job.first + job.wanted;
    }
    int[] room = Stream.of(cursors).mapToInt(own -> starts[last + 1] - own[last]).toArray();
    // Where the result has room for them, items are sorted where they will stay.
    boolean inResult =
        job.wanted == job.length && result.getClass().componentType() == job.itemType.primitive();
    Object items = inResult ? result : team.borrow(job.itemType, starts[last + 1] - starts[first]);
    int base = inResult ? row * job.length : -starts[first];
    Stream.of(cursors).forEach(own -> Arrays.setAll(own, bucket -> own[bucket] + base));
    Dealer dealer = new Dealer(buckets, first, last, room);
    inStrips((tools, part, count, index) ->
        tools.deal(tools.keys, 0, dealer.prepare(tools, part, count, index), cursors[part], items));
    team.share(
        last - first + 1,
        (member, task) -> {
          int bucket = first + task;
          int count = starts[bucket + 1] - starts[bucket];
          sorts
              .get(member)
              .sort(
                  items,
                  starts[bucket] + base,
                  count,
                  row,
                  buckets.low(bucket),
                  buckets.high(bucket));
          sorts.get(member).tools.deliver(items, starts[bucket] + base, count, row, starts[bucket]);
        });
    if (!inResult) {
      team.giveBack(items);
    }
  }

  private Buckets sample() {
    long[] sample =
        new long[Math.clamp(job.length / BUCKET, 16, MAX_BUCKETS) * Buckets.OVERSAMPLING];
    SplittableRandom random = new SplittableRandom(0);
    SortTools tools = sorts.get(0).tools;
    for (int i = 0; i < sample.length; i++) {
      tools.encode(row * job.length + random.nextInt(job.length), 1, tools.keys, 0);
      sample[i] = SortJob.itemAt(tools.keys, 0);
    }
    return new Buckets(sample, job.keyRange(), Math.clamp(SmallSort.bits(job.length) - 5, 12, 18));
  }

  /** Turns each part's counts into where its items go, and gives each bucket's first rank. */
  private static int[] startsFrom(int[][] counts) {
    int[] starts = new int[counts[0].length + 1];
    for (int bucket = 0, rank = 0; bucket < counts[0].length; starts[++bucket] = rank) {
      for (int[] part : counts) {
        int count = part[bucket];
        part[bucket] = rank;
        rank += count;
      }
    }
    return starts;
  }

  private static int bucketOfRank(int[] starts, int rank) {
    int bucket = 0;
    while (starts[bucket + 1] <= rank) {
      bucket++;
    }
    return bucket;
  }

  /** Turns keys into the items of the buckets from {@code first} to {@code last}. */
  private final class Dealer {
    private final Buckets buckets;
    private final int first;
    private final int last;

    /** How many more items each part may add to the last bucket. */
    private final int[] room;

    private final long[] lows;
    private final int[] dropped;

    Dealer(Buckets buckets, int first, int last, int[] room) {
      this.room = room;
      this.buckets = buckets;
      this.first = first;
      this.last = last;
      this.lows = IntStream.range(0, buckets.count()).mapToLong(buckets::low).toArray();
      this.dropped =
          IntStream.range(0, buckets.count())
              .map(bucket -> job.dropped(lows[bucket], buckets.high(bucket)))
              .toArray();
    }

    /** Leaves items and their buckets in the tools, and tells how many. */
    int prepare(SortTools tools, int part, int count, int index) {
      buckets.classify(tools, count);
      int[] homes = tools.digits;
      if (job.wantsIndices) {
        long[] keys = (long[]) tools.keys;
        for (int i = 0; i < count; i++) {
          keys[i] = job.item(keys[i] - lows[homes[i]], dropped[homes[i]], index + i);
        }
      }
      return job.wanted == job.length ? count : keepWanted(tools.keys, homes, part, count);
    }

    private int keepWanted(Object items, int[] homes, int part, int count) {
      int kept = 0;
      for (int i = 0; i < count; i++) {
        // Both ends at once, since either alone is a coin toss around a median.
        if (Integer.compareUnsigned(homes[i] - first, last - first) <= 0
            && (homes[i] != last || room[part]-- > 0)) {
          if (items instanceof int[] ints) {
            ints[kept] = ints[i];
          } else {
            ((long[]) items)[kept] = ((long[]) items)[i];
          }
          homes[kept++] = homes[i];
        }
      }
      return kept;
    }
  }

  private void byCounting() {
    Range range = job.type.range();
    int[][] counts = new int[parts][(int) range.length()];
    inStrips((tools, part, count, _) -> {
      tools.findDigits(tools.keys, 0, count, range, 0, Integer.MAX_VALUE);
      tools.tally(count, counts[part]);
    });
    int[] starts = startsFrom(counts);
    team.share(
        parts,
        (member, part) -> {
          SortTools tools = sorts.get(member).tools;
          int end = job.first + Team.start(job.wanted, parts, part + 1);
          for (int rank = job.first + Team.start(job.wanted, parts, part), value = 0, count;
              rank < end;
              rank += count) {
            count = Math.min(Bank.STRIP, end - rank);
            for (int done = 0, upTo; done < count; done = upTo) {
              while (starts[value + 1] <= rank + done) {
                value++;
              }
              upTo = Math.min(count, starts[value + 1] - rank);
              Arrays.fill((int[]) tools.keys, done, upTo, (int) range.min() + value);
            }
            tools.deliver(tools.keys, 0, count, row, rank);
          }
        });
  }
}
