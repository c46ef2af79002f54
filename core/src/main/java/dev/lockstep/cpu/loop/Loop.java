package dev.lockstep.cpu.loop;

import dev.lockstep.math.Lowering;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Generated code that evaluates a formula over a strip of consecutive elements. Sizes, offsets and
 * scalars arrive in the frame, so they never need new code.
 */
public final class Loop {
  private final TieredBody[] bodies;
  private final Vectorising vectorising;
  private final int firstScratch;
  private final List<ScalarType> scratch = new ArrayList<>();

  /**
   * What a loop computes.
   *
   * @param arguments how many slots come before the results
   * @param uniform the arguments that are one value for the whole strip
   */
  public record Key(Formula formula, int arguments, BitSet uniform) {}

  Loop(Key key, Vectorising vectorising) {
    this.vectorising = vectorising;
    List<Integer> stores = new ArrayList<>();
    for (int i = 0; i < key.formula().results().size(); i++) {
      stores.add(key.arguments() + i);
    }
    this.firstScratch = key.arguments() + stores.size();
    List<Segment> segments = Splitter.split(new Segment(Lowering.apply(key.formula()), key.uniform(), stores), firstScratch);
    this.bodies = new TieredBody[segments.size()];
    for (int i = 0; i < bodies.length; i++) {
      Segment segment = segments.get(i);
      bodies[i] = new TieredBody(segment, vectorising);
      for (int result = 0; i < bodies.length - 1 && result < segment.stores().size(); result++) {
        scratch.add(segment.formula().resultType(result));
      }
    }
  }

  /** Whether its strips pass through scratch, and so should be short enough to stay in cache. */
  public boolean usesScratch() {
    return !scratch.isEmpty();
  }

  /** A frame for strips of up to {@code capacity} elements. */
  public Frame newFrame(int capacity, Faults faults) {
    Frame frame = new Frame(firstScratch, scratch.size(), faults);
    for (int i = 0; i < scratch.size(); i++) {
      frame.set(firstScratch + i, scratch.get(i).newArray(capacity), 0);
    }
    return frame;
  }

  public void run(Frame frame, int count) {
    for (TieredBody body : bodies) {
      body.run(frame, count);
    }
  }

  /** Which form is running, and why. */
  public String status() {
    if (vectorising == Vectorising.NEVER) {
      return "scalar, since the JVM was started without --add-modules " + VectorApi.MODULE;
    }
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (TieredBody body : bodies) {
      counts.merge(body.status(), 1, Integer::sum);
    }
    List<String> parts = new ArrayList<>();
    counts.forEach((status, count) -> parts.add(bodies.length == 1 ? status : status + " (" + count + " of " + bodies.length + " loops)"));
    return String.join("; ", parts);
  }
}
