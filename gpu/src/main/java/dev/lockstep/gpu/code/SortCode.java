package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortKeys;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stable sorts of rows. Long rows take a pass for each byte of the key, from the lowest: count the
 * digits of each tile, scan the counts, and move. In short rows each element counts those before
 * it.
 */
final class SortCode {
  private static final int DIGIT_BITS = 8;
  private static final int MAX_COUNTED = 512;
  private static final int TILE_BYTES = 16 << 10;

  /** The I32 place that each key came from. */
  record Sorted(Buffer keys, Buffer order) {}

  /** Where the ranks from {@code first} on go, for as many as the buffers have columns. */
  private record Ranks(@Nullable Buffer values, @Nullable Buffer places, long first) {}

  private final Code code;
  private final ScalarType type;
  private final Formula key;
  private final long rows;
  private final long length;

  private SortCode(Code code, ScalarType type, long rows, long length) {
    if (rows * length > Integer.MAX_VALUE) {
      throw new UnsupportedOperationException(
          "a GPU sorts fewer than 2^31 elements at once, not " + rows * length);
    }
    this.code = code;
    this.type = type;
    this.key = Formula.of(List.of(type), x -> List.of(SortKeys.of(x.getFirst())));
    this.rows = rows;
    this.length = length;
  }

  static void add(Code code, Kernel.Call call) {
    Buffer values = call.operands().getFirst();
    Buffer result = call.results().getFirst();
    long rows = result.shape().extent(0);
    long first = call.routine().attributes().getFirst();
    new SortCode(code, values.type(), rows, values.shape().size() / rows)
        .sort(
            values,
            values.type().bits(),
            call.routine().name() == Routine.Name.SORT
                ? new Ranks(result, null, first)
                : new Ranks(null, result, first));
  }

  /** For one row of keys from zero to {@code greatest}. */
  static Sorted addPairs(Code code, Buffer keys, long greatest) {
    Sorted sorted =
        new Sorted(
            code.newScratch(keys.type(), keys.shape()),
            code.newScratch(ScalarType.I32, keys.shape()));
    new SortCode(code, keys.type(), 1, keys.shape().size())
        .sort(
            keys,
            Long.SIZE - Long.numberOfLeadingZeros(greatest | 1),
            new Ranks(sorted.keys(), sorted.order(), 0));
    return sorted;
  }

  private void sort(Buffer values, int bits, Ranks wanted) {
    if (length <= MAX_COUNTED) {
      Source source = source(new Ranks(values, null, 0), wanted);
      source.insert("sort_short");
      code.launch(source, Math.ceilDiv(rows * length, THREADS));
      code.note("each element counts those that come before it");
      return;
    }
    int passes = Math.ceilDiv(bits, DIGIT_BITS);
    int each = TILE_BYTES / THREADS / Math.max(Integer.BYTES, type.bytes());
    long tiles = Math.ceilDiv(length, (long) each * THREADS);
    Buffer counts = code.newScratch(ScalarType.I32, Shape.of(rows, THREADS, tiles));
    List<Ranks> spare = List.of(spare(wanted), spare(wanted));
    Ranks from = new Ranks(values, null, 0);
    int notes = code.notes().size();
    for (int pass = 0; pass < passes; pass++) {
      Ranks to = pass == passes - 1 ? wanted : spare.get(pass % 2);
      Source counting = digits(source(from, null), pass, each, tiles);
      counting.define("COUNTS", counting.writing(counts));
      counting.insert("sort_count");
      code.launch(counting, rows * tiles);
      Buffer offsets = Sequences.addOffsets(code, counts);
      Source moving = digits(source(from, to), pass, each, tiles);
      moving.define("OFFSETS", moving.reading(offsets));
      moving.insert("sort_move");
      code.launch(moving, rows * tiles);
      from = to;
    }
    code.notes().subList(notes, code.notes().size()).clear();
    code.note(
        "a radix sort, in %s of %s bits", passes == 1 ? "1 pass" : passes + " passes", DIGIT_BITS);
  }

  private Ranks spare(Ranks wanted) {
    Shape shape = Shape.of(rows, length);
    return new Ranks(
        code.newScratch(type, shape),
        wanted.places() == null ? null : code.newScratch(ScalarType.I32, shape),
        0);
  }

  private Source source(Ranks from, @Nullable Ranks to) {
    Source source = code.source();
    source.define("T", Types.name(type));
    source.define("KEY", Types.name(key.resultType(0)));
    source.function(
        "KEY key_of(T value)", () -> FormulaCode.write(source, key, List.of("value")).getFirst());
    source.define("ROWS", source.argument(rows));
    source.define("LENGTH", source.argument(length));
    source.define("VALUES", source.reading(Objects.requireNonNull(from.values())));
    if (to == null) {
      return source;
    }
    if (from.places() != null) {
      source.define("PLACES", source.reading(from.places()));
    }
    if (to.values() != null) {
      source.define("SORTED_VALUES", source.writing(to.values()));
    }
    if (to.places() != null) {
      source.define("SORTED_PLACES", source.writing(to.places()));
    }
    source.define("FIRST", source.argument(to.first()));
    source.define(
        "COUNT",
        source.argument(
            Objects.requireNonNullElse(to.values(), to.places()).shape().size() / rows));
    return source;
  }

  private Source digits(Source source, int pass, int each, long tiles) {
    boolean hasSign = (pass + 1) * DIGIT_BITS == type.bits() && key.resultType(0).range().min() < 0;
    source.define(
        "DIGIT(value)",
        "(((int) (key_of(value) >> %s) ^ (int) %s) & 255)"
            .formatted(
                source.argument((long) pass * DIGIT_BITS), source.argument(hasSign ? 128 : 0)));
    source.define("EACH", each);
    source.define("TILES", source.argument(tiles));
    return source;
  }
}
