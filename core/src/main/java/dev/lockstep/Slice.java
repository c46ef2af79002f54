package dev.lockstep;

import org.jspecify.annotations.Nullable;

/** One item of an index, as between the commas of NumPy's {@code x[2, 1:-1, None, ...]}. */
public sealed interface Slice {

  /** {@code i}, which drops the axis. */
  record At(long index) implements Slice {}

  /** {@code start:stop:step}. A null bound is open, and bounds past the ends are clamped. */
  record Span(@Nullable Long start, @Nullable Long stop, long step) implements Slice {
    public Span {
      if (step == 0) {
        throw Errors.argument("slice", "the step cannot be zero");
      }
    }

    /** The same bounds with another step, which may be negative. */
    public Span by(long newStep) {
      return new Span(start, stop, newStep);
    }
  }

  /** The items that are not about one axis of the array. */
  enum Marker implements Slice {
    /** {@code None}: a new axis of extent 1. */
    NEW_AXIS,
    /** {@code ...}: all the axes that no other item takes. */
    ELLIPSIS
  }

  Slice NEW_AXIS = Marker.NEW_AXIS;
  Slice ELLIPSIS = Marker.ELLIPSIS;

  static Slice at(long index) {
    return new At(index);
  }

  static Span all() {
    return new Span(null, null, 1);
  }

  static Span range(long start, long stop) {
    return new Span(start, stop, 1);
  }

  static Span from(long start) {
    return new Span(start, null, 1);
  }

  static Span to(long stop) {
    return new Span(null, stop, 1);
  }
}
