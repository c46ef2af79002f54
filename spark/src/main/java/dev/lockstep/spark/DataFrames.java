package dev.lockstep.spark;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import dev.lockstep.Storages;
import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.HeapStorage;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.ScalarType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts between arrays and DataFrames. Dense ones stay on the executors, and keep their order.
 */
public final class DataFrames {
  private final SparkSession session;
  private final SparkArrays arrays;

  private DataFrames(SparkSession session, SparkArrays arrays) {
    this.session = session;
    this.arrays = arrays;
  }

  public static DataFrames on(SparkSession session) {
    return new DataFrames(session, SparkArrays.on(session.sparkContext()));
  }

  /**
   * A row for each element of a vector or row of a matrix. Without names, the columns are c0, c1
   * and so on.
   */
  public Dataset<Row> of(NdArray array, String... columns) {
    long width = array.ndim() == 2 ? array.shape(1) : 1;
    if (array.ndim() < 1
        || array.ndim() > 2
        || width == 0
        || (columns.length > 0 && columns.length != width)) {
      throw new IllegalArgumentException(
          "a DataFrame is a vector or a matrix with a name for each column, not shape %s with %d names"
              .formatted(Arrays.toString(array.shape()), columns.length));
    }
    return frame(
        List.of(array),
        columns.length > 0
            ? List.of(columns)
            : LongStream.range(0, width).mapToObj(i -> "c" + i).toList());
  }

  /** Its entries, in the columns row, column and value. */
  public Dataset<Row> of(SparseMatrix matrix) {
    return frame(
        List.of(matrix.rows(), matrix.columns(), matrix.values()),
        List.of("row", "column", "value"));
  }

  private Dataset<Row> frame(List<NdArray> given, List<String> names) {
    // Spark has no unsigned types.
    List<NdArray> parts =
        given.stream()
            .map(each ->
                each.dtype().isFloat() || each.dtype() == DType.BOOL || each.dtype() == DType.I64
                    ? each
                    : each.astype(DType.I32))
            .toList();
    StructType schema = new StructType();
    for (NdArray part : parts) {
      for (long column = 0; column < (part.ndim() == 2 ? part.shape(1) : 1); column++) {
        schema = schema.add(names.get(schema.size()), sqlType(part.dtype()), false);
      }
    }
    if (parts.getFirst().size() == 0) {
      return session.createDataFrame(List.<Row>of(), schema);
    }
    int count = parts.size();
    Resident first =
        SparkExecutable.spread(arrays.engine, parts, Placement.Form.WHOLE_ROWS).getFirst();
    return session.createDataFrame(
        first.partitions.memories.flatMap(memory ->
            rows(
                IntStream.range(0, count)
                    .boxed()
                    .flatMap(key -> memory.blocks().getOrDefault(key, List.of()).stream())
                    .toList())),
        schema);
  }

  private static DataType sqlType(DType type) {
    return switch (type) {
      case BOOL -> DataTypes.BooleanType;
      case I64 -> DataTypes.LongType;
      case F32 -> DataTypes.FloatType;
      case F64 -> DataTypes.DoubleType;
      default -> DataTypes.IntegerType;
    };
  }

  /** The blocks have the same rows. */
  private static Iterator<Row> rows(List<Block> blocks) {
    int height = blocks.isEmpty() ? 0 : (int) blocks.getFirst().box().extent(0);
    return IntStream.range(0, height)
        .mapToObj(row ->
            RowFactory.create(
                blocks.stream()
                    .flatMap(block -> {
                      int width = (int) (block.box().size() / height);
                      return IntStream.range(row * width, (row + 1) * width)
                          .mapToObj(at -> Array.get(block.elements(), at));
                    })
                    .toArray()))
        .iterator();
  }

  /**
   * A matrix of some columns, or of all. It is bool, i64 or f32 if they all are so, and otherwise
   * f64. A null is NaN, and an error among integers.
   */
  public NdArray toArray(Dataset<Row> frame, String... columns) {
    return matrices(frame, List.of(List.of(columns.length > 0 ? columns : frame.columns())))
        .getFirst();
  }

  /** From the columns row, column and value. Like any sparse matrix, it is held by the driver. */
  public SparseMatrix toSparse(Dataset<Row> frame, long height, long width) {
    List<NdArray> parts =
        matrices(frame, List.of(List.of("row"), List.of("column"), List.of("value")));
    return Settings.onCpu(() ->
        SparseMatrix.ofCoordinates(
            height, width, parts.get(0).flatten(), parts.get(1).flatten(), parts.get(2).flatten()));
  }

  private static ScalarType typeOf(StructType schema, List<String> columns) {
    Set<ScalarType> types = new HashSet<>();
    for (String column : columns) {
      // Spark would give the last of them each time.
      if (Collections.frequency(List.of(schema.fieldNames()), column) > 1) {
        throw new IllegalArgumentException(
            "several columns are named %s; rename them, as with toDF".formatted(column));
      }
      DataType type = schema.apply(column).dataType();
      if (!(type instanceof NumericType) && !(type instanceof BooleanType)) {
        throw new IllegalArgumentException(
            "the column %s holds %s, and not numbers; name the columns that you want"
                .formatted(column, type.simpleString()));
      }
      types.add(
          type instanceof BooleanType
              ? ScalarType.BOOL
              : type instanceof FloatType
                  ? ScalarType.F32
                  : type instanceof DoubleType || type instanceof DecimalType
                      ? ScalarType.F64
                      : ScalarType.I64);
    }
    return types.size() == 1
        ? types.iterator().next()
        : types.equals(Set.of(ScalarType.BOOL, ScalarType.I64)) ? ScalarType.I64 : ScalarType.F64;
  }

  /** One for each group of columns. */
  private List<NdArray> matrices(Dataset<Row> frame, List<List<String>> groups) {
    Cluster cluster = arrays.engine.cluster();
    List<ScalarType> types = groups.stream().map(group -> typeOf(frame.schema(), group)).toList();
    JavaRDD<Row> rows = frame.javaRDD();
    JavaRDD<Memory> parts =
        rows.mapPartitionsWithIndex(
            (number, own) -> List.of(packed(number, own, groups, types)).iterator(), true);
    // A query may give its rows in another order next time.
    cluster.markForCut(parts);
    long[] starts = new long[parts.getNumPartitions() + 1];
    List<Long> heights =
        Cluster.collect(
            parts.map(memory ->
                Objects.requireNonNull(memory.blocks().get(0)).getFirst().box().extent(0)));
    Cluster.cut(parts);
    IntStream.range(0, heights.size()).forEach(i -> starts[i + 1] = starts[i] + heights.get(i));
    Resident.Partitions placed =
        new Resident.Partitions(
            cluster, parts.map(memory -> moved(memory, starts[memory.processor()])), 1);
    List<NdArray> matrices = new ArrayList<>();
    for (List<String> group : groups) {
      Shape shape = Shape.of(starts[heights.size()], group.size());
      ScalarType type = types.get(matrices.size());
      Layout layout =
          Layout.of(
              shape,
              IntStream.range(0, heights.size())
                  .mapToObj(
                      i -> new Layout.Piece(i, Box.whole(shape).with(0, starts[i], starts[i + 1])))
                  .toList(),
              1);
      matrices.add(
          Storages.array(
              shape.size() == 0
                  ? new HeapStorage(type.newArray(0))
                  : new Resident(placed, matrices.size(), type, layout),
              DType.valueOf(type.name()),
              shape.toArray()));
    }
    return matrices;
  }

  private static Memory packed(
      int processor, Iterator<Row> given, List<List<String>> groups, List<ScalarType> types) {
    List<Row> rows = new ArrayList<>();
    given.forEachRemaining(rows::add);
    Map<Integer, List<Block>> blocks = new HashMap<>();
    for (List<String> group : groups) {
      Shape shape = Shape.of(rows.size(), group.size());
      ScalarType type = types.get(blocks.size());
      Object array = type.newArray(HeapStorage.length(shape));
      for (int at = 0; at < shape.size(); at++) {
        String column = group.get(at % group.size());
        Array.set(array, at, element(rows.get(at / group.size()).getAs(column), type, column));
      }
      blocks.put(blocks.size(), List.of(new Block(Box.whole(shape), array)));
    }
    return Memory.of(processor, blocks);
  }

  private static Object element(@Nullable Object cell, ScalarType type, String column) {
    if (cell == null && !type.isFloat()) {
      throw new IllegalArgumentException(
          "the column %s has a null, which %s cannot hold; cast it to double or fill it"
              .formatted(column, type));
    }
    Number number =
        cell == null
            ? (Number) Double.NaN
            : cell instanceof Boolean flag ? (Number) (flag ? 1 : 0) : (Number) cell;
    return switch (type) {
      case BOOL -> number.intValue() != 0;
      case I64 -> number.longValue();
      case F32 -> number.floatValue();
      default -> exactly(number, column);
    };
  }

  /** Whole numbers are often keys, which rounding would merge. */
  private static double exactly(Number number, String column) {
    double near = number.doubleValue();
    BigDecimal whole =
        number instanceof Long value
            ? BigDecimal.valueOf(value)
            : number instanceof BigDecimal decimal && decimal.scale() <= 0 ? decimal : null;
    if (whole != null && whole.compareTo(new BigDecimal(near)) != 0) {
      throw new IllegalArgumentException(
          "the column %s has %s, which f64 cannot hold; take it alone as a long, or cast it to double"
              .formatted(column, number));
    }
    return near;
  }

  private static Memory moved(Memory memory, long start) {
    Map<Integer, List<Block>> blocks = new HashMap<>();
    memory
        .blocks()
        .forEach((key, own) ->
            blocks.put(
                key,
                own.stream()
                    .filter(block -> !block.box().isEmpty())
                    .map(block ->
                        new Block(
                            block.box().movedBy(axis -> axis == 0 ? start : 0), block.elements()))
                    .toList()));
    return Memory.of(memory.processor(), blocks);
  }
}
