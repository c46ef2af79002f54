package dev.lockstep.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.Slice;
import dev.lockstep.io.CsvCell.Kind;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The wanted columns of a file. Its lines are counted first, so that blocks can be parsed side by
 * side, straight into one array of doubles. The types are settled at the end.
 */
final class CsvTable {
  private static final int NOT_WHOLE =
      CsvRows.bit(Kind.FLOAT) | CsvRows.bit(Kind.EMPTY) | CsvRows.bit(Kind.MISSING);

  private static final Pattern MARKED = Pattern.compile("[-+]?\\d[\\d.,'\\h]*+");

  private final Path file;
  private final CsvLayout layout;
  private final List<CsvBlock> blocks;
  private final CsvRows[] parsers;

  /** Where each block's rows start, and then how many there is room for. */
  private final int[] firstRows;

  /** The file's column for each slot of a row. */
  final int[] columns;

  final double[] values;

  /** By slot and row: what an integer past 2^53 lost on becoming a double. */
  private final short[] @Nullable [] remainders;

  private CsvTable(Path file, CsvLayout layout, int[] columns, List<CsvBlock> blocks)
      throws ArrayFileException {
    this.file = file;
    this.layout = layout;
    this.columns = columns;
    this.blocks = blocks;
    this.remainders = new short[columns.length][];
    this.parsers = new CsvRows[blocks.size()];
    this.firstRows = new int[blocks.size() + 1];
    for (int i = 0; i < blocks.size(); i++) {
      CsvBlock block = blocks.get(i);
      // Each cell takes a byte, so that empty lines cannot claim a wide row each.
      long room =
          Math.min(
              block.lines() - firstLine(i) + 1,
              (block.to() - block.from()) / layout.names().size() + 1);
      if ((firstRows[i] + room) * columns.length > RawElements.MAX_COUNT) {
        throw new ArrayFileException(
            file, "has more than " + RawElements.MAX_COUNT + " cells, the limit");
      }
      firstRows[i + 1] = firstRows[i] + (int) room;
    }
    this.values = new double[firstRows[blocks.size()] * columns.length];
  }

  private long firstLine(int block) {
    return block == 0 ? layout.firstLine() : 1;
  }

  static Contents read(Path file, CsvLayout layout, int[] columns) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      List<CsvBlock> blocks = CsvBlock.cut(channel, layout);
      if (blocks.size() > 1 && blocks.getFirst().lines() >= layout.firstLine()) {
        try {
          return new CsvTable(file, layout, columns, blocks).parsed(channel);
        } catch (ArrayFileException | CsvParseException _) {
          // Either a cut was inside quotes, or there is a fault to find with its true line.
        }
      }
      long lines = blocks.stream().mapToLong(CsvBlock::lines).sum();
      return new CsvTable(
              file, layout, columns, List.of(new CsvBlock(0, blocks.getLast().to(), lines)))
          .parsed(channel);
    }
  }

  synchronized short[] remainders(int slot) {
    short[] known = remainders[slot];
    if (known == null) {
      known = new short[values.length / columns.length];
      remainders[slot] = known;
    }
    return known;
  }

  private Contents parsed(FileChannel channel) throws IOException {
    Tasks.run(
        blocks.size(),
        i -> {
          // Made by its own thread, so that it shares no cache line with another.
          CsvRows parser = new CsvRows(this, layout, firstLine(i), firstRows[i], firstRows[i + 1]);
          parsers[i] = parser;
          parser.parse(blocks.get(i).open(channel), i == 0);
          if (parser.fault != null) {
            throw new ArrayFileException(file, parser.fault);
          }
        });
    int rows = closeGaps();
    NdArray all = Lockstep.wrap(values).reshape(values.length / columns.length, columns.length);
    NdArray matrix = rows == all.shape(0) ? all : all.get(Slice.to(rows));
    SequencedMap<String, Part> parts = new LinkedHashMap<>();
    for (int slot = 0; slot < columns.length; slot++) {
      parts.put(layout.names().get(columns[slot]), column(matrix, slot));
    }
    return new Contents(
        file,
        layout.describe(),
        whole(matrix, List.copyOf(parts.values())),
        parts,
        layout.headerLine() > 0 ? Contents.Naming.COLUMNS : Contents.Naming.NUMBERS);
  }

  /** Empty lines and comments leave rows unused. */
  private int closeGaps() {
    int rows = 0;
    for (CsvRows parser : parsers) {
      if (parser.firstRow > rows) {
        System.arraycopy(
            values,
            parser.firstRow * columns.length,
            values,
            rows * columns.length,
            parser.rows * columns.length);
        for (short[] lost : remainders) {
          if (lost != null) {
            System.arraycopy(lost, parser.firstRow, lost, rows, parser.rows);
          }
        }
      }
      rows += parser.rows;
    }
    return rows;
  }

  private Part column(NdArray matrix, int slot) {
    long linesBefore = 0;
    for (int i = 0; i < blocks.size(); linesBefore += blocks.get(i++).lines()) {
      CsvRows.Text text = parsers[i].texts[slot];
      if (text != null) {
        return new Part.Refused(
            "has text in the column %s: %s on line %d; %s"
                .formatted(
                    name(slot),
                    ArrayFileException.quoted(text.cell()),
                    linesBefore + text.line(),
                    advice(text.cell().strip())));
      }
    }
    NdArray column = matrix.get(Slice.all(), Slice.at(slot));
    int kinds = kinds(slot);
    short[] lost = remainders[slot];
    if (lost != null && (kinds & NOT_WHOLE) != 0 && (kinds & CsvRows.bit(Kind.FLOAT)) == 0) {
      return inexact(slot, "fill its empty cells");
    }
    column = column.astype(typeOf(kinds));
    return new Part.Real(
        lost == null || column.dtype().isFloat()
            ? column
            : column.plus(Lockstep.wrap(lost).get(Slice.to(column.size()))));
  }

  private static String advice(String cell) {
    return cell.matches("[-+]?\\d++")
        ? "that is too large for i64, and not exact as f64"
        : MARKED.matcher(cell).matches()
            ? "write numbers with one kind of decimal mark, and none between thousands"
            : "mend that, or name the columns that you want";
  }

  private Part whole(NdArray matrix, List<Part> parts) {
    int kinds = IntStream.range(0, columns.length).map(this::kinds).reduce(0, (a, b) -> a | b);
    boolean isExact = true;
    for (int slot = 0; slot < columns.length; slot++) {
      if (!(parts.get(slot) instanceof Part.Real(NdArray column))) {
        return parts.get(slot);
      }
      if (remainders[slot] != null && !column.dtype().isFloat()) {
        isExact = false;
        if (typeOf(kinds).isFloat()) {
          return inexact(slot, "read it by its name");
        }
      }
    }
    return new Part.Real(
        isExact
            ? matrix.astype(typeOf(kinds))
            : Lockstep.stack(parts.stream().map(part -> ((Part.Real) part).array()).toList(), 1));
  }

  private Part inexact(int slot, String advice) {
    return new Part.Refused(
        "has integers in the column %s that are too large to be exact as f64; %s"
            .formatted(name(slot), advice));
  }

  private int kinds(int slot) {
    return Stream.of(parsers).mapToInt(parser -> parser.kinds[slot]).reduce(0, (a, b) -> a | b);
  }

  private static DType typeOf(int kinds) {
    return kinds == CsvRows.bit(Kind.BOOL)
        ? DType.BOOL
        : kinds == 0 || (kinds & NOT_WHOLE) != 0 ? DType.F64 : DType.I64;
  }

  private String name(int slot) {
    return ArrayFileException.quoted(layout.names().get(columns[slot]));
  }
}
