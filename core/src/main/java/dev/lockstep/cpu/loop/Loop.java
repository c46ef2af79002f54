package dev.lockstep.cpu.loop;

import dev.lockstep.math.Lowering;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Generated code that evaluates a formula over a strip of consecutive elements. Sizes, offsets and
 * scalars arrive in the frame, so they never need new code.
 */
public final class Loop {
  private final TieredSegment[] prelude;
  private final TieredSegment[] segments;
  private final int slots;
  private final int foldLanes;
  private final Bank scratch = new Bank();

  Loop(Segment whole, Vectorising vectorising) {
    this.slots = whole.slots();
    this.foldLanes = whole.foldLanes();
    Segment lowered =
        new Segment(
            Lowering.apply(whole.formula()), whole.arguments(), whole.results(), whole.foldLanes());
    Prelude apart = Prelude.of(lowered, scratch, slots);
    this.prelude = apart == null ? new TieredSegment[0] : split(apart.once(), vectorising);
    this.segments = split(apart == null ? lowered : apart.rest(), vectorising);
  }

  private TieredSegment[] split(Segment segment, Vectorising vectorising) {
    List<Segment> parts = Splitter.split(segment, scratch, slots);
    TieredSegment[] tiered = new TieredSegment[parts.size()];
    for (int i = 0; i < tiered.length; i++) {
      tiered[i] = new TieredSegment(parts.get(i), vectorising);
    }
    return tiered;
  }

  /** Whether its strips pass through scratch, and so may not exceed {@link Bank#STRIP}. */
  public boolean usesScratch() {
    return scratch.slots() > 0;
  }

  /** A frame for strips of up to {@code capacity} elements. */
  public Frame newFrame(int capacity, Faults faults) {
    Frame frame = new Frame(slots, scratch.slots(), foldLanes, faults);
    if (usesScratch()) {
      frame.setAll(slots, scratch.allocate(capacity), 0);
    }
    return frame;
  }

  public void run(Frame frame, int count) {
    for (TieredSegment segment : prelude) {
      segment.run(frame, 0, 1);
    }
    for (TieredSegment segment : segments) {
      segment.run(frame, 0, count);
    }
  }

  /** Which form is running for so many elements, and why. */
  public String status(long elements) {
    if (elements < TieredSegment.MIN_STRIP) {
      return "scalar, since it has too few elements for a vector";
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (TieredSegment segment : segments) {
      counts.merge(segment.status(), 1, Integer::sum);
    }
    List<String> parts = new ArrayList<>();
    counts.forEach((status, count) ->
        parts.add(
            segments.length == 1
                ? status
                : status + " (" + count + " of " + segments.length + " loops)"));
    return String.join("; ", parts);
  }
}
