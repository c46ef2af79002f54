package dev.lockstep.cpu.routine;

import dev.lockstep.engine.Settings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** A histogram of bytes. Counting them in pairs halves the stores, which are what limits it. */
record ByteCounter(int size) implements TunedRoutine {
  private static final int VALUES = 256;
  private static final int STAGGERS = 16;
  private static final int BLOCK = 1 << 18;

  /** Below this, clearing and adding up the pairs takes longer than they save. */
  private static final int MIN_PAIRED = 1 << 18;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  @Override
  public void run(List<Object> operands, Object result, Team team) {
    Object operand = operands.getFirst();
    byte[] bytes = (byte[]) operand;
    long[] totals = (long[]) result;
    Arrays.fill(totals, 0, VALUES, 0);
    int members = Math.clamp(size / (BLOCK / 8), 1, Settings.threads());
    team.share(
        members,
        (_, part) -> {
          int from = Team.start(size, members, part);
          int to = Team.start(size, members, part + 1);
          int[] counts = new int[4 * VALUES];
          int done = to - from < MIN_PAIRED / 2 ? from : inPairs(bytes, from, to, counts);
          singly(bytes, done, to, counts);
          synchronized (totals) {
            for (int i = 0; i < counts.length; i++) {
              totals[i % VALUES] += counts[i];
            }
          }
        });
  }

  private static void singly(byte[] bytes, int from, int to, int[] counts) {
    int at = from;
    for (; at < to - 3; at += 4) {
      counts[bytes[at] & 0xFF]++;
      counts[VALUES + (bytes[at + 1] & 0xFF)]++;
      counts[2 * VALUES + (bytes[at + 2] & 0xFF)]++;
      counts[3 * VALUES + (bytes[at + 3] & 0xFF)]++;
    }
    for (; at < to; at++) {
      counts[bytes[at] & 0xFF]++;
    }
  }

  private static int inPairs(byte[] bytes, int from, int to, int[] counts) {
    int[] pairs = new int[VALUES * VALUES];
    int end = from + ((to - from) & -Long.BYTES);
    for (int at = from; at < end; at += Math.min(BLOCK, end - at)) {
      countPairs(bytes, at, at + Math.min(BLOCK, end - at), pairs);
    }
    addUp(pairs, counts);
    return end;
  }

  /** Rows that are staggered alike are added as they lie, in loops that the JIT can vectorise. */
  private static void addUp(int[] pairs, int[] counts) {
    int[] row = new int[VALUES];
    int[][] columns = new int[STAGGERS][VALUES];
    for (int high = 0; high < VALUES; high++) {
      System.arraycopy(pairs, high * VALUES, row, 0, VALUES);
      counts[VALUES + high] += add(row, columns[high / 4 % STAGGERS]);
    }
    for (int stagger = 0; stagger < STAGGERS; stagger++) {
      for (int low = 0; low < VALUES; low++) {
        counts[low] += columns[stagger][(int) staggered(4 * stagger * VALUES + low) % VALUES];
      }
    }
  }

  /** Gives the row's own sum. */
  private static int add(int[] row, int[] sums) {
    int sum = 0;
    for (int i = 0; i < VALUES; i++) {
      sums[i] += row[i];
      sum += row[i];
    }
    return sum;
  }

  /**
   * Mixes each pair's high byte into its low one, or a photograph's few values would share cache
   * sets.
   */
  private static long staggered(long pairs) {
    return pairs ^ ((pairs >>> 6) & 0x00F0_00F0_00F0_00F0L);
  }

  private static void countPairs(byte[] bytes, int from, int to, int[] pairs) {
    for (int at = from; at < to; at += Long.BYTES) {
      long word = staggered((long) WORDS.get(bytes, at));
      pairs[(int) word & 0xFFFF]++;
      pairs[(int) word >>> 16]++;
      pairs[(int) (word >>> 32) & 0xFFFF]++;
      pairs[(int) (word >>> 48)]++;
    }
  }

  @Override
  public String algorithm() {
    return "counts on each thread" + (size < MIN_PAIRED ? "" : ", of two bytes at a time");
  }
}
