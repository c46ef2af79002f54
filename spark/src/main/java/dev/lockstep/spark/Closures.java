package dev.lockstep.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lockstep.lift.MemoryLoader;
import dev.lockstep.scalar.Callee;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run's Java functions, by their slots. Classes that were compiled in memory go with them. */
@DefaultSerializer(JavaSerializer.class)
final class Closures implements Serializable {
  private static final long serialVersionUID = 1;

  private final HashMap<Integer, byte[]> written = new HashMap<>();
  private transient @Nullable Map<Integer, Object> functions;

  private record Absent(String cause) implements Callee, Serializable {
    @Override
    public Object call(int result, Object[] arguments) {
      throw new IllegalArgumentException(
          "a lifted lambda has to be called for an element that throws, but cannot go to Spark's executors: "
              + cause);
    }
  }

  /** Throws if a lambda that is called for every element cannot be serialised. */
  Closures(Map<Integer, Object> given) {
    functions = given;
    given.forEach((slot, function) -> {
      Callee standby = function instanceof Callee callee ? callee.standby() : null;
      try {
        // A loop's listener is called on the driver.
        written.put(
            slot,
            write(function instanceof LongConsumer ? "" : standby != null ? standby : function));
      } catch (UncheckedIOException e) {
        String cause =
            "it uses a "
                + Objects.requireNonNull(e.getCause()).getMessage()
                + ", which is not Serializable";
        if (standby == null) {
          throw new IllegalArgumentException(
              "a lambda that could not be lifted cannot go to Spark's executors: "
                  + cause
                  + "; have it use only static methods and local values",
              e);
        }
        written.put(slot, write(new Absent(cause)));
      }
    });
  }

  synchronized Map<Integer, Object> functions() {
    if (functions == null) {
      functions =
          written.entrySet().stream()
              .collect(Collectors.toMap(Map.Entry::getKey, each -> read(each.getValue())));
    }
    return functions;
  }

  static byte[] write(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new Out(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Object read(byte[] bytes) {
    try (ObjectInputStream in = new In(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException(
          "an executor cannot load " + e.getMessage() + "; give Spark the jar that has it", e);
    }
  }

  private static final class Out extends ObjectOutputStream {
    Out(OutputStream bytes) throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    /** A view of a list is not serialisable. */
    @Override
    protected Object replaceObject(Object value) {
      return value instanceof List<?> list && !(value instanceof Serializable)
          ? new ArrayList<>(list)
          : value;
    }

    @Override
    protected void annotateClass(Class<?> type) throws IOException {
      writeObject(
          type.getClassLoader() instanceof MemoryLoader loader
              ? new HashMap<>(loader.classes())
              : null);
    }
  }

  private static final class In extends ObjectInputStream {
    private final Map<Set<String>, ClassLoader> loaders = new HashMap<>();

    In(InputStream bytes) throws IOException {
      super(bytes);
    }

    @Override
    @SuppressWarnings("unchecked") // As it was written.
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      Map<String, byte[]> classes = (Map<String, byte[]>) readObject();
      ClassLoader loader =
          classes == null
              ? Thread.currentThread().getContextClassLoader()
              : loaders.computeIfAbsent(classes.keySet(), _ -> new MemoryLoader(classes));
      Class<?> primitive = Class.forPrimitiveName(type.getName());
      return primitive != null ? primitive : Class.forName(type.getName(), false, loader);
    }
  }
}
