package dev.lockstep;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How to scan: {@code x.scan(Combiner.SUM, Scan.along(0).exclusive().within(segments))}. By default
 * each result includes its own element and all before it on the axis.
 */
public final class Scan {
  private final int axis;
  private final boolean exclusive;
  private final boolean reverse;
  private final @Nullable Segments segments;

  private Scan(int axis, boolean exclusive, boolean reverse, @Nullable Segments segments) {
    this.axis = axis;
    this.exclusive = exclusive;
    this.reverse = reverse;
    this.segments = segments;
  }

  public static Scan along(int axis) {
    return new Scan(axis, false, false, null);
  }

  /** Leaves each element out of its own result, so the first result is the identity. */
  public Scan exclusive() {
    return new Scan(axis, true, reverse, segments);
  }

  /** Starts at the far end, as if the axis were flipped before and after. */
  public Scan reverse() {
    return new Scan(axis, exclusive, true, segments);
  }

  /** Starts again in each segment. */
  public Scan within(Segments segments) {
    return new Scan(axis, exclusive, reverse, Objects.requireNonNull(segments));
  }

  List<NdArray> of(String name, Combiner combiner, List<NdArray> arrays) {
    Combination combination = combiner.running(name, arrays);
    // A block's product can overflow where the running product does not, and then spoil a zero.
    return of(name, combination, combiner.is(Monoids.PROD) && arrays.getFirst().type().isFloat());
  }

  List<NdArray> of(String name, Combination combination, boolean inSequence) {
    Shape shape = Elementwise.broadcast(name, combination.values());
    int own = Axes.resolve(name, axis, shape);
    NdArray[] flags =
        segments == null
            ? new NdArray[0]
            : new NdArray[] {
              reverse ? segments.ends(name, shape, own) : segments.starts(name, shape, own)
            };
    Node.Scan scan =
        new Node.Scan(combination.monoid(), own, reverse, exclusive, segments != null, inSequence);
    List<NdArray> results = new ArrayList<>();
    for (ScalarType type : combination.monoid().finish().resultTypes()) {
      results.add(
          NdArray.of(
              new Node.Result(scan, results.size()),
              shape,
              type,
              combination.operandsAfter(flags)));
    }
    return List.copyOf(results);
  }
}
