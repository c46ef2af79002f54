package dev.lockstep;

import dev.lockstep.graph.Affine;
import dev.lockstep.graph.Affine.Move;
import dev.lockstep.graph.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The part of an array that an index selects. */
record Indexing(Affine affine, Shape shape) {

  /** Reads NumPy's notation, such as {@code "1:, ::-1"}. */
  static List<Slice> parse(String text) {
    String inner = text.strip();
    if (inner.startsWith("[") && inner.endsWith("]")) {
      inner = inner.substring(1, inner.length() - 1).strip();
    }
    List<Slice> slices = new ArrayList<>();
    String[] items = inner.split(",", -1);
    for (int i = 0; i < items.length; i++) {
      if (i < items.length - 1 || !items[i].isBlank()) {
        slices.add(item(items[i].strip(), text));
      }
    }
    return slices;
  }

  private static Slice item(String item, String text) {
    String[] parts = item.split(":", -1);
    try {
      return switch (item.toLowerCase(Locale.ROOT)) {
        case "..." -> Slice.ELLIPSIS;
        case "none", "newaxis" -> Slice.NEW_AXIS;
        case String _ when parts.length == 1 || parts.length > 3 -> Slice.at(Long.parseLong(item));
        default -> {
          Long step = parts.length == 3 ? bound(parts[2]) : null;
          yield new Slice.Span(bound(parts[0]), bound(parts[1]), step == null ? 1 : step);
        }
      };
    } catch (NumberFormatException e) {
      throw Errors.argument(
          "index",
          "'%s' in \"%s\" is none of i, start:stop:step, None and ...".formatted(item, text));
    }
  }

  private static @Nullable Long bound(String text) {
    return text.isBlank() ? null : Long.valueOf(text.strip());
  }

  static List<Slice> at(long... indices) {
    List<Slice> slices = new ArrayList<>();
    for (long index : indices) {
      slices.add(Slice.at(index));
    }
    return slices;
  }

  static long checked(long index, int axis, Shape shape) {
    long extent = shape.extent(axis);
    if (index < -extent || index >= extent) {
      throw new IndexOutOfBoundsException(
          "index %d is out of range for axis %d of shape %s".formatted(index, axis, shape));
    }
    return index < 0 ? index + extent : index;
  }

  static Indexing of(Shape source, List<Slice> slices) {
    List<Long> origin = new ArrayList<>();
    List<Move> moves = new ArrayList<>();
    List<Long> extents = new ArrayList<>();
    for (Slice slice : forEveryAxis(source, slices)) {
      int axis = origin.size();
      switch (slice) {
        case Slice.At at -> origin.add(checked(at.index(), axis, source));
        case Slice.Span span -> {
          long extent = source.extent(axis);
          boolean forwards = span.step() > 0;
          long low = forwards ? 0 : -1;
          long high = forwards ? extent : extent - 1;
          long start = clamp(span.start(), extent, low, high, forwards ? low : high);
          long stop = clamp(span.stop(), extent, low, high, forwards ? high : low);
          long count = Math.max(0, Math.ceilDiv(stop - start, span.step()));
          origin.add(start);
          moves.add(new Move(axis, count > 1 ? span.step() : 1));
          extents.add(count);
        }
        case Slice.Marker _ -> {
          moves.add(Move.NONE);
          extents.add(1L);
        }
      }
    }
    return new Indexing(new Affine(origin, moves), Shape.of(extents));
  }

  private static long clamp(@Nullable Long bound, long extent, long low, long high, long open) {
    return bound == null ? open : Math.clamp(bound < 0 ? bound + extent : bound, low, high);
  }

  /** Writes out the ellipsis, which is at the end if it is nowhere else. */
  private static List<Slice> forEveryAxis(Shape source, List<Slice> slices) {
    int ellipses = Collections.frequency(slices, Slice.ELLIPSIS);
    int taken = slices.size() - ellipses - Collections.frequency(slices, Slice.NEW_AXIS);
    if (ellipses > 1) {
      throw Errors.argument("index", "only one ellipsis is allowed");
    }
    if (taken > source.rank()) {
      throw Errors.argument("index", taken + " indices are too many for shape " + source);
    }
    List<Slice> all = new ArrayList<>(slices);
    int place = ellipses == 0 ? all.size() : all.indexOf(Slice.ELLIPSIS);
    all.remove(Slice.ELLIPSIS);
    all.addAll(place, Collections.nCopies(source.rank() - taken, Slice.all()));
    return all;
  }
}
