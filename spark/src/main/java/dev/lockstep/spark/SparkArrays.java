package dev.lockstep.spark;

import dev.lockstep.NdArray;
import dev.lockstep.engine.Settings;
import dev.lockstep.graph.FileStorage;
import dev.lockstep.graph.Storage;
import dev.lockstep.io.ArrayFiles;
import dev.lockstep.io.NpyInPlace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Arrays on a Spark context of your own: {@code SparkArrays.on(context).run(() ->
 * x.sum().getDouble())}.
 */
public final class SparkArrays {
  final SparkEngine engine;

  private SparkArrays(SparkEngine engine) {
    this.engine = engine;
  }

  /** Each setting is {@code NAME=VALUE}, as in {@code blocks=64}. */
  public static SparkArrays on(SparkContext context, String... settings) {
    return new SparkArrays(
        new SparkEngine(() -> JavaSparkContext.fromSparkContext(context), List.of(settings)));
  }

  /** Whatever {@code work} evaluates runs on Spark, and large results stay on the executors. */
  public <T, X extends Throwable> T run(ScopedValue.CallableOp<T, X> work) throws X {
    return Settings.calling(engine, work);
  }

  /**
   * A {@code .npy} file on any of Hadoop's file systems. Executors read their own ranges, when they
   * need them.
   */
  public NdArray read(String uri) throws IOException {
    HadoopFiles files = engine.cluster().files().value();
    FileSystem system = files.systemOf(new Path(uri));
    FileStatus status = system.getFileStatus(new Path(uri));
    try (InputStream in = system.open(status.getPath())) {
      BiFunction<Long, ByteOrder, Storage> elements =
          (start, order) ->
              new HadoopFiles.Remote(
                  files,
                  new FileStorage.Origin(
                      status.getPath().toUri(),
                      start,
                      order.equals(ByteOrder.BIG_ENDIAN),
                      status.getModificationTime()));
      return run(() ->
          NpyInPlace.open(
              java.nio.file.Path.of(status.getPath().getName()), in, status.getLen(), elements));
    }
  }

  /** Executors write the file. If that fails, an older one of its name stays as it was. */
  public void write(String uri, NdArray array) throws IOException {
    if (!uri.toLowerCase(Locale.ROOT).endsWith(".npy")) {
      throw new IllegalArgumentException("Spark writes only .npy files, and not " + uri);
    }
    HadoopFiles files = engine.cluster().files().value();
    FileSystem system = files.systemOf(new Path(uri));
    Path target = system.makeQualified(new Path(uri));
    if (target.toUri().getScheme().equals("file")) {
      run(() -> {
        ArrayFiles.write(java.nio.file.Path.of(target.toUri()), array);
        return target;
      });
      return;
    }
    Path temporary = new Path(target.getParent(), ".lockstep-" + UUID.randomUUID() + ".tmp");
    try {
      if (array.size() == 0) {
        try (OutputStream out = system.create(temporary)) {
          out.write(NpyInPlace.header(array));
        }
      } else {
        PartFiles.write(
            SparkExecutable.spread(engine, List.of(array), Placement.Form.IN_ORDER).getFirst(),
            temporary.toUri(),
            NpyInPlace.header(array));
      }
      if (system.exists(target)) {
        system.setPermission(temporary, system.getFileStatus(target).getPermission());
      }
      FileContext.getFileContext(target.toUri(), files.configuration().value())
          .rename(temporary, target, org.apache.hadoop.fs.Options.Rename.OVERWRITE);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      system.delete(temporary, false);
    }
  }
}
