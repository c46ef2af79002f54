package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.Kernel.Piece;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Maps, views and gathers. A thread computes several elements where it can: more loads are then on
 * their way at once, they can be wider, and a stencil's neighbours are loaded only once.
 */
final class MapCode {
  /** Fewer elements are done sooner by a thread each. */
  static final int MIN_SHARED = 1 << 12;

  private static final int MAX_OPERATIONS = 384;
  private static final int MAX_PIECES = 16;
  private static final int MAX_OPERANDS = 48;
  private static final int WARP = 32;

  /** Some groups of a launch, and the code for one of them by its number. */
  record Part(Piece piece, long groups, BiConsumer<Source, String> body) {}

  private MapCode() {}

  static void fill(Code code, Buffer result, Fused body) {
    add(
        code,
        new Kernel.Elementwise(
            List.of(new Piece(body, Layout.dense(body.shape()))), List.of(result)));
  }

  static void add(Code code, Kernel.Elementwise map) {
    // Pieces share a launch, unless one hides another.
    boolean overlaps = map.evaluations() > map.results().getFirst().shape().size();
    Piece largest =
        Collections.max(
            map.pieces(), Comparator.comparingLong(piece -> piece.body().shape().size()));
    List<Part> parts = new ArrayList<>();
    for (Piece piece : map.pieces()) {
      int operands =
          parts.stream()
              .mapToInt(part ->
                  (int)
                      part.piece().body().operands().stream()
                          .map(Operand::buffer)
                          .distinct()
                          .count())
              .sum();
      if (overlaps || parts.size() >= MAX_PIECES || operands >= MAX_OPERANDS) {
        launch(code, parts);
      }
      Piece merged = merged(piece);
      Consumer<String> note = piece.equals(largest) ? code::note : _ -> {};
      TiledMap tiled = isShared(merged.body()) ? TiledMap.of(merged, map.results()) : null;
      if (tiled == null) {
        parts.addAll(parts(merged, map.results(), note));
      } else {
        // It has a launch to itself, since PoCL miscompiles a barrier inside a branch.
        launch(code, new ArrayList<>(List.of(tiled.part())));
        note.accept(tiled.describe());
      }
    }
    launch(code, parts);
  }

  private static void launch(Code code, List<Part> parts) {
    if (parts.isEmpty()) {
      return;
    }
    Source source = code.source();
    long groups = 0;
    for (Part part : parts) {
      String first = source.number(groups);
      String test =
          parts.size() == 1
              ? ""
              : "%sif (g < %s)"
                  .formatted(groups == 0 ? "" : "else ", source.number(groups + part.groups()));
      source.block(test, () -> part.body().accept(source, source.index("g - %s", first)));
      groups += part.groups();
    }
    code.launch(source, groups);
    parts.clear();
  }

  private static List<Site.Run> runs(Piece piece) {
    List<Layout> layouts = new ArrayList<>(Site.layouts(piece.body()));
    layouts.add(piece.place());
    return Site.runs(piece.body().shape(), Site.axes(piece.body().shape()), layouts);
  }

  private static Piece merged(Piece piece) {
    List<Long> extents = runs(piece).stream().map(Site.Run::extent).toList();
    Shape shape = extents.isEmpty() ? Shape.of(1) : Shape.of(extents);
    return new Piece(
        Objects.requireNonNull(piece.body().reshaped(shape)),
        Objects.requireNonNull(piece.place().reshaped(shape)),
        piece.shifts());
  }

  private static boolean isShared(Fused body) {
    return body.shape().size() >= MIN_SHARED && !body.formula().isUnpredictable();
  }

  private static List<Part> parts(Piece piece, List<Buffer> results, Consumer<String> note) {
    Fused body = piece.body();
    Shape shape = body.shape();
    int room = Integer.highestOneBit(MAX_OPERATIONS / Math.max(1, body.operations()));
    if (!isShared(body)) {
      return List.of(plain(piece, results));
    }
    int last = shape.rank() - 1;
    int widest =
        Stream.concat(
                results.stream().map(Buffer::type),
                body.streams().stream().filter(each -> each.buffer() != null).map(Operand::type))
            .mapToInt(ScalarType::bytes)
            .max()
            .orElseThrow();
    int width = Math.min(room, Site.VECTOR_BYTES / widest);
    if (width > 1 && shape.extent(last) >= width && isAligned(piece, width)) {
      note.accept(width + " neighbours for each thread, moved as vectors");
      return jammed(piece, results, last, width, true);
    }
    int count = Math.min(room, widest < Integer.BYTES ? 8 : 4);
    if (count < 2) {
      return List.of(plain(piece, results));
    }
    note.accept(count + " elements for each thread");
    if (last > 0 && shape.extent(last) >= WARP && shape.extent(last - 1) >= count) {
      return jammed(piece, results, last - 1, count, true);
    }
    int longest = Collections.max(Site.axes(shape), Comparator.comparingLong(shape::extent));
    return shape.extent(longest) < count
        ? List.of(plain(piece, results))
        : jammed(piece, results, longest, count, false);
  }

  /**
   * Whether the results, and the operands that run along the last axis, have rows of whole vectors.
   */
  private static boolean isAligned(Piece piece, int width) {
    int last = piece.place().shape().rank() - 1;
    Predicate<Layout> hasWholeRows =
        layout ->
            layout.stride(last) == 0
                || (layout.stride(last) == 1
                    && IntStream.range(0, last).allMatch(axis -> layout.stride(axis) % width == 0));
    return piece.place().start() % width == 0
        && hasWholeRows.test(piece.place())
        && piece.body().streams().stream()
            .allMatch(each -> each.buffer() == null || hasWholeRows.test(each.layout()));
  }

  /**
   * A thread takes {@code count} indices along an axis: neighbours, or one from each share of it.
   */
  private static List<Part> jammed(
      Piece piece, List<Buffer> results, int axis, int count, boolean neighbours) {
    long extent = piece.place().shape().extent(axis);
    long threads = extent / count;
    Part most =
        plain(
            Piece.together(
                IntStream.range(0, count)
                    .mapToObj(k ->
                        neighbours
                            ? piece.along(axis, k, count, threads)
                            : piece.along(axis, k * threads, 1, threads))
                    .toList()),
            results);
    return extent % count == 0
        ? List.of(most)
        : List.of(most, plain(piece.along(axis, threads * count, 1, extent % count), results));
  }

  private static Part plain(Piece piece, List<Buffer> results) {
    long size = piece.body().shape().size();
    return new Part(
        piece,
        Math.ceilDiv(size, THREADS),
        (source, group) -> {
          String position = source.index("%s * THREADS + t", group);
          source.when(
              position + " < " + source.number(size),
              () -> {
                Site site = Site.origin(source).at(runs(piece), position);
                site.store(piece, results, site.evaluate(piece.body()));
              });
        });
  }
}
