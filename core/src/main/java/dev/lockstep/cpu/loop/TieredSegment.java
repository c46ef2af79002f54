package dev.lockstep.cpu.loop;

import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a segment: by vectors where it can, and by scalars for tails and rare values. */
final class TieredSegment extends Tiered<Body> implements Pass {
  /** Elements that the scalar form takes over after a rare value. */
  private static final int DETOUR = 64;

  /** Shorter strips are left to the scalar form. */
  static final int MIN_STRIP = 8;

  /** Shorter tails are too. */
  private static final int MIN_REPEATED = 4;

  /** A prime, so that each segment of a loop has its turn. */
  private static final int TIMING_GAP = 49_999;

  private static final int SHORT_CALL = 16;
  private static final int SHORT_CALLS = 1 << 16;

  private final Segment segment;
  private final int perTurn;

  // The slots of the arrays that it reads and writes; no targets, unless it only maps.
  private final int[] sources;
  private final int[] targets;

  /** Set before the vector form exists. */
  private int lanes = 1;

  private final Body scalar;

  /** How many more to make. Racy, which does no harm. */
  private int shortCalls;

  /** Takes over where a shortcut fails. Some data does that often, so it has a vector form too. */
  private final @Nullable TieredSegment general;

  TieredSegment(Segment segment, Vectorising vectorising) {
    super(segment.scalarReason() == null ? vectorising : Vectorising.NEVER);
    this.segment = segment;
    this.shortCalls =
        vectorising == Vectorising.WHEN_WARM
                && segment.scalarReason() == null
                && segment.storing() instanceof Storing.InPlace
            ? SHORT_CALLS
            : 0;
    this.perTurn = segment.formula().cost() + segment.arguments().size() + segment.results().size();
    boolean maps =
        segment.storing() instanceof Storing.InPlace && !segment.formula().has(Op::isGuard);
    this.sources =
        segment.arguments().stream()
            .filter(each -> !each.counts())
            .mapToInt(Address::array)
            .distinct()
            .toArray();
    this.targets =
        segment.results().stream().filter(_ -> maps).mapToInt(Address::array).distinct().toArray();
    this.general =
        segment.hasShortcuts() ? new TieredSegment(segment.general(), vectorising) : null;
    this.scalar =
        general != null ? general.scalar : LoopEmitter.scalar(segment.withFewerBranches());
  }

  @Override
  public void run(Frame frame, int count) {
    run(frame, 0, count);
  }

  @Override
  public void describe(List<String> statuses) {
    String reason = segment.scalarReason();
    statuses.add(reason == null ? status() : "scalar, since " + reason);
  }

  private void run(Frame frame, int from, int to) {
    Body vector = to - from < MIN_STRIP ? null : vector(to - from);
    if (vector == null) {
      runScalar(frame, from, to);
      return;
    }
    int done = watched(vector, frame, from, to);
    int left = to - done;
    if (left >= MIN_REPEATED && left < lanes && done > from && canRepeat(frame)) {
      done = Math.max(done, vector.run(frame, to - lanes, to));
    }
    while (done < to) {
      int end = done + Math.min(to - done, general == null ? DETOUR : Bank.STRIP);
      if (general == null) {
        scalar.run(frame, done, end);
      } else {
        general.run(frame, done, end);
      }
      done = end == to ? end : vector.run(frame, end, to);
    }
  }

  /**
   * The first calls are short. The JIT then compiles the method once, where it would first compile
   * a second copy for the loop that is under way, and keep the vector forms waiting.
   */
  private void runScalar(Frame frame, int from, int to) {
    int at = from;
    for (; shortCalls > 0 && to - at > SHORT_CALL; at += SHORT_CALL, shortCalls--) {
      scalar.run(frame, at, at + SHORT_CALL);
    }
    scalar.run(frame, at, to);
  }

  /**
   * Whether computing some elements twice does no harm, so that a last vector can take the tail.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean canRepeat(Frame frame) {
    for (int target : targets) {
      for (int source : sources) {
        if (frame.arrays[target] == frame.arrays[source]) {
          return false;
        }
      }
    }
    return targets.length > 0;
  }

  /** Now and then, the start of a call is timed. */
  private int watched(Body vector, Frame frame, int from, int to) {
    frame.untimed = Math.min(frame.untimed, TIMING_GAP) + Math.min(to - from, TIMING_GAP);
    if ((frame.untimed < TIMING_GAP && !isSuspect()) || to - from < Bank.STRIP / 4) {
      return vector.run(frame, from, to);
    }
    frame.untimed %= TIMING_GAP;
    int end = segment.folds() ? to : Math.min(to, from + Bank.STRIP);
    long start = System.nanoTime();
    int done = vector.run(frame, from, end);
    if (done - from >= Bank.STRIP / 8) {
      timed(System.nanoTime() - start, instructions(done - from));
    }
    return end < to ? vector.run(frame, done, to) : done;
  }

  private long instructions(int elements) {
    return (long) elements / lanes * perTurn;
  }

  @Override
  Body scalar() {
    return scalar;
  }

  @Override
  Body emitVector() {
    lanes = shape().count();
    return LoopEmitter.vector(segment, shape());
  }

  @Override
  String lanes() {
    return shape().toString();
  }

  private Lanes shape() {
    return Lanes.of(segment, VectorApi.registerBits());
  }

  @Override
  Trial<Body> newTrial() {
    int round = Math.max(1, segment.foldLanes());
    int probe = Math.min(64 * lanes, Bank.STRIP) / round * round;
    Frame frame = frameOfOnes(Bank.STRIP);
    int guards = (int) segment.terms().stream().filter(term -> term.op().isGuard()).count();
    frame.exitThresholds = new int[guards];
    Arrays.fill(frame.exitThresholds, 1);
    return new Trial<>() {
      @Override
      public void idle(Body form) {
        form.run(frame, 0, 0);
      }

      @Override
      public void rehearse(Body form) {
        form.run(frame, 0, round);
        for (int guard = 0; guard < guards; guard++) {
          frame.exitThresholds[guard] = -1;
          form.run(frame, 0, lanes + MIN_STRIP);
          frame.exitThresholds[guard] = 1;
        }
      }

      @Override
      public void probe(Body form) {
        form.run(frame, 0, probe);
      }

      @Override
      public long instructions() {
        return TieredSegment.this.instructions(probe);
      }
    };
  }

  /** With ones, the scalar form seldom takes a slow path. */
  private Frame frameOfOnes(int count) {
    Frame frame = new Frame(segment.slots(), 0, segment.foldLanes(), Faults.unwatched());
    // Room for the longest steps, which go backwards too.
    int length = (Address.MAX_STEP + 1) * count + segment.farthest();
    segment
        .usedAddresses()
        .forEach((address, type) -> {
          if (type == ScalarType.REFERENCE
              || address.counts()
              || frame.arrays[address.array()] != null) {
            // Without its function, a call is skipped: users' code must never see made-up data.
            return;
          }
          Object array = type.newArray(length);
          if (type != ScalarType.BOOL) {
            Array.setByte(array, 0, (byte) 1);
          }
          Blocks.repeat(array, 0, 1, length);
          frame.set(address.array(), array, 0);
        });
    Arrays.fill(frame.offsets, count);
    return frame;
  }
}
