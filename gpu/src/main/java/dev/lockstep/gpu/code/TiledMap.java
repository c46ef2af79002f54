package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel.Piece;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.plan.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A map whose groups each take a tile over two axes, and first copy to local memory what they would
 * otherwise read across the grain, as in a transpose, or many times, as in a stencil.
 *
 * @param down the tile's first axis; its second is the last one
 */
record TiledMap(Piece piece, List<Buffer> results, int down, List<Patch> patches) {
  private static final int HEIGHT = 32;
  private static final int WIDTH = 64;
  private static final int ROWS_EACH = HEIGHT * WIDTH / THREADS;
  private static final int MIN_EXTENT = 16;
  private static final int MIN_TAPS = 10;
  private static final int MAX_HALO = 32;
  private static final int MAX_UNROLLED = 200;

  /** Where in a patch an operand is, for the tile's first element. */
  record Tap(Operand operand, long row, long column) {}

  /**
   * What a tile needs of one buffer.
   *
   * @param corner the layout of its first element
   */
  record Patch(Buffer buffer, Layout corner, List<Tap> taps, boolean isTransposed) {
    long height() {
      return HEIGHT + taps.stream().mapToLong(Tap::row).max().orElseThrow();
    }

    long width() {
      return WIDTH + taps.stream().mapToLong(Tap::column).max().orElseThrow();
    }

    /** Odd, so that a column lies in all the banks of local memory. */
    long pitch() {
      return width() | 1;
    }
  }

  /** Null if nothing would gain from it. */
  static @Nullable TiledMap of(Piece piece, List<Buffer> results) {
    Shape shape = piece.body().shape();
    int last = shape.rank() - 1;
    Map<Operand, List<Operand>> families = new LinkedHashMap<>();
    for (Operand each : piece.body().streams()) {
      families
          .computeIfAbsent(
              each.with(each.layout().movedBy(-each.layout().start())), _ -> new ArrayList<>())
          .add(each);
    }
    for (int down = last - 1; down >= 0 && shape.extent(last) >= MIN_EXTENT; down--) {
      List<Patch> patches = new ArrayList<>();
      long bytes = 0;
      for (List<Operand> family : families.values()) {
        Patch patch = shape.extent(down) < MIN_EXTENT ? null : patch(family, down, last);
        long more =
            patch == null ? 0 : patch.height() * patch.pitch() * patch.buffer().type().bytes();
        if (patch != null && bytes + more <= Target.LOCAL_BYTES) {
          patches.add(patch);
          bytes += more;
        }
      }
      if (!patches.isEmpty()) {
        return new TiledMap(piece, results, down, patches);
      }
    }
    return null;
  }

  /** For operands that differ only in where they start. */
  private static @Nullable Patch patch(List<Operand> family, int down, int last) {
    Buffer buffer = family.getFirst().buffer();
    Layout first =
        Collections.min(family, Comparator.comparingLong(each -> each.layout().start())).layout();
    long row = first.stride(down);
    if (buffer == null) {
      return null;
    }
    if (family.size() == 1 && Math.abs(row) == 1 && Math.abs(first.stride(last)) >= MIN_EXTENT) {
      return new Patch(buffer, first, List.of(new Tap(family.getFirst(), 0, 0)), true);
    }
    if (first.stride(last) != 1 || row < MIN_EXTENT) {
      return null;
    }
    // A stencil's first tap need not be its leftmost. Those in other planes are read directly.
    List<Tap> near =
        family.stream()
            .map(each -> {
              long distance = each.layout().start() - first.start();
              long rows = (distance + row / 2) / row;
              return new Tap(each, rows, distance - rows * row);
            })
            .filter(tap -> tap.row() <= MAX_HALO && Math.abs(tap.column()) <= MAX_HALO)
            .toList();
    long left = near.stream().mapToLong(Tap::column).min().orElseThrow();
    return near.size() < MIN_TAPS
        ? null
        : new Patch(
            buffer,
            first.movedBy(left),
            near.stream()
                .map(tap -> new Tap(tap.operand(), tap.row(), tap.column() - left))
                .toList(),
            false);
  }

  String describe() {
    return "tiles of %s x %s in local memory, for %s"
        .formatted(HEIGHT, WIDTH, patches.getFirst().isTransposed() ? "a transpose" : "a stencil");
  }

  MapCode.Part part() {
    Shape shape = piece.body().shape();
    int last = shape.rank() - 1;
    long across = Math.ceilDiv(shape.extent(last), WIDTH);
    long tiles = across * Math.ceilDiv(shape.extent(down), HEIGHT);
    List<Site.Run> others =
        shape.axesOtherThan(List.of(down, last)).stream()
            .map(axis -> new Site.Run(axis, shape.extent(axis)))
            .toList();
    long planes = shape.size() / shape.extent(down) / shape.extent(last);
    return new MapCode.Part(
        piece,
        planes * tiles,
        (source, group) -> {
          Source.Split plane = source.split(group, tiles);
          Source.Split tile = source.split(plane.low(), across);
          String top = source.index("%s * %s", tile.high(), HEIGHT);
          String left = source.index("%s * %s", tile.low(), WIDTH);
          Site corner =
              Site.origin(source).at(others, plane.high()).with(down, top).with(last, left);
          List<String> arrays = patches.stream().map(patch -> stage(corner, patch, last)).toList();
          source.barrier();
          String column = source.index("t %% %s", WIDTH);
          source.when(
              "%s + %s < %s".formatted(left, column, source.number(shape.extent(last))),
              () -> {
                Consumer<String> body =
                    k -> {
                      String row = source.index("t / %s * %s + %s", WIDTH, ROWS_EACH, k);
                      source.line(
                          "if (%s + %s >= %s) break;", top, row, source.number(shape.extent(down)));
                      Site site =
                          corner.with(down, top + " + " + row).with(last, left + " + " + column);
                      site.store(
                          piece, results, site.evaluate(piece.body(), taps(arrays, row, column)));
                    };
                if (piece.body().operations() <= MAX_UNROLLED) {
                  source.repeat(ROWS_EACH, body);
                } else {
                  source.loop(0, ROWS_EACH, 1, body);
                }
              });
        });
  }

  /** What lies past the array's edge is read from somewhere inside its buffer, and never used. */
  private String stage(Site corner, Patch patch, int last) {
    Source source = corner.source();
    String array =
        source.locals(List.of(patch.buffer().type()), patch.height() * patch.pitch()).getFirst();
    long size = patch.height() * patch.width();
    String start = source.index("%s", corner.offset(patch.corner()));
    source.repeat(
        (int) Math.ceilDiv(size, THREADS),
        k -> {
          String at = source.index("min(%s * THREADS + t, %s)", k, size - 1);
          String row =
              patch.isTransposed()
                  ? source.index("%s %% %s", at, patch.height())
                  : source.index("%s / %s", at, patch.width());
          String column =
              patch.isTransposed()
                  ? source.index("%s / %s", at, patch.height())
                  : source.index("%s %% %s", at, patch.width());
          source.line(
              "%s[%s * %s + %s] = %s[min((uix) %s + (uix) %s * %s + (uix) %s * %s, (uix) %s)];",
              array,
              row,
              patch.pitch(),
              column,
              source.reading(patch.buffer()),
              start,
              row,
              source.number(patch.corner().stride(down)),
              column,
              source.number(patch.corner().stride(last)),
              source.number(patch.buffer().shape().size() - 1));
        });
    return array;
  }

  private Map<Operand, String> taps(List<String> arrays, String row, String column) {
    Map<Operand, String> values = new HashMap<>();
    for (int i = 0; i < patches.size(); i++) {
      long pitch = patches.get(i).pitch();
      for (Tap tap : patches.get(i).taps()) {
        values.put(
            tap.operand(),
            "%s[%s * %s + %s + %s]"
                .formatted(arrays.get(i), row, pitch, column, tap.row() * pitch + tap.column()));
      }
    }
    return values;
  }
}
