package dev.lockstep.cpu.routine;

import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntFunction;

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
  private final IntFunction<SortJob.Tools> tools;
  private final int parts;

  LongRow(SortJob job, int row, Team team, IntFunction<SortJob.Tools> tools) {
    this.job = job;
    this.row = row;
    this.team = team;
    this.tools = tools;
    this.parts = Math.clamp(job.length / MIN_PART, 1, counts(job) ? team.size() : 4 * team.size());
  }

  /** Narrow values need only be counted. */
  static boolean counts(SortJob job) {
    return !job.wantsIndices && job.type.bits() <= Short.SIZE;
  }

  /** Is given each strip of a part's keys, and the index of its first. */
  private interface Visitor {
    void visit(long[] keys, int count, int index);
  }

  private void inStrips(IntFunction<Visitor> forPart) {
    team.share(
        parts,
        (member, part) -> {
          SortJob.Tools own = tools.apply(member);
          Visitor visitor = forPart.apply(part);
          int end = Team.start(job.length, parts, part + 1);
          for (int index = Team.start(job.length, parts, part), count;
              index < end;
              index += count) {
            count = Math.min(own.strip.length, end - index);
            own.keys(row * job.length + index, count, own.strip, 0);
            visitor.visit(own.strip, count, index);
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
    inStrips(part -> (keys, count, _) -> count(keys, count, buckets, cursors[part]));
    int[] starts = startsFrom(cursors);
    int firstBucket = bucketOfRank(starts, job.first);
    int lastBucket = bucketOfRank(starts, job.first + job.wanted - 1);
    // Whole rows of indices are sorted where they will stay.
    boolean inResult = result instanceof long[] && job.wanted == job.length;
    long[] items =
        inResult
            ? (long[]) result
            : (long[]) team.borrow(ScalarType.I64, starts[lastBucket + 1] - starts[firstBucket]);
    Dealer dealer =
        new Dealer(
            buckets,
            firstBucket,
            lastBucket,
            items,
            inResult ? row * job.length : -starts[firstBucket]);
    inStrips(part -> (keys, count, index) -> dealer.deal(keys, count, index, cursors[part]));
    team.share(
        lastBucket - firstBucket + 1,
        (member, task) -> {
          int bucket = firstBucket + task;
          int from = starts[bucket] + dealer.base;
          int count = starts[bucket + 1] - starts[bucket];
          SortJob.Tools own = tools.apply(member);
          if (buckets.low(bucket) != buckets.high(bucket)) {
            own.sort(items, from, from + count, row, dealer.lows[bucket], dealer.dropped[bucket]);
          }
          own.deliver(items, from, count, row, starts[bucket]);
        });
    if (!inResult) {
      team.giveBack(items);
    }
  }

  private Buckets sample() {
    int buckets = Math.clamp(job.length / BUCKET, 16, MAX_BUCKETS);
    long[] sample = new long[buckets * Buckets.OVERSAMPLING];
    SplittableRandom random = new SplittableRandom(0);
    for (int i = 0; i < sample.length; i++) {
      tools.apply(0).keys(row * job.length + random.nextInt(job.length), 1, sample, i);
    }
    return new Buckets(sample, Math.clamp(RadixSort.bits(job.length) - 5, 12, 18));
  }

  private static void count(long[] keys, int count, Buckets buckets, int[] counts) {
    for (int i = 0; i < count; i++) {
      counts[buckets.of(keys[i])]++;
    }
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

  private final class Dealer {
    private final Buckets buckets;
    private final long least;
    private final long greatest;
    private final long[] items;

    /** Where the item of rank zero is, or would be. */
    private final int base;

    private final long[] lows;
    private final int[] dropped;

    Dealer(Buckets buckets, int first, int last, long[] items, int base) {
      this.buckets = buckets;
      this.least = buckets.low(first);
      this.greatest = buckets.high(last);
      this.items = items;
      this.base = base;
      Range range = job.type.range();
      this.lows = new long[buckets.count()];
      this.dropped = new int[buckets.count()];
      Arrays.setAll(lows, bucket -> Math.max(buckets.low(bucket), range.min()));
      Arrays.setAll(
          dropped,
          bucket -> job.dropped(lows[bucket], Math.min(buckets.high(bucket), range.max())));
    }

    void deal(long[] keys, int count, int index, int[] cursors) {
      for (int i = 0; i < count; i++) {
        long key = keys[i];
        // Both at once, since either alone is a coin toss around a median.
        if (Long.compareUnsigned(key - least, greatest - least) <= 0) {
          int bucket = buckets.of(key);
          items[base + cursors[bucket]++] =
              job.wantsIndices ? job.item(key - lows[bucket], dropped[bucket], index + i) : key;
        }
      }
    }
  }

  private void byCounting() {
    long least = job.type.range().min();
    int[][] counts = new int[parts][(int) job.type.range().length()];
    inStrips(part ->
        (keys, count, _) -> {
          for (int i = 0; i < count; i++) {
            counts[part][(int) (keys[i] - least)]++;
          }
        });
    int[] starts = startsFrom(counts);
    team.share(
        parts,
        (member, part) -> {
          SortJob.Tools own = tools.apply(member);
          int end = job.first + Team.start(job.wanted, parts, part + 1);
          for (int rank = job.first + Team.start(job.wanted, parts, part), value = 0, count;
              rank < end;
              rank += count) {
            count = Math.min(own.strip.length, end - rank);
            for (int i = 0; i < count; i++) {
              while (starts[value + 1] <= rank + i) {
                value++;
              }
              own.strip[i] = least + value;
            }
            own.deliver(own.strip, 0, count, row, rank);
          }
        });
  }
}
