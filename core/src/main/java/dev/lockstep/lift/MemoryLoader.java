package dev.lockstep.lift;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads a user's classes from memory. */
public final class MemoryLoader extends ClassLoader {
  /** By which the user's frames are found in a stack trace. */
  public static final String NAME = "program";

  private final Map<String, byte[]> classes;

  public MemoryLoader(Map<String, byte[]> classes) {
    super(NAME, MemoryLoader.class.getClassLoader());
    this.classes = classes;
  }

  /** By their names, for another JVM to load. */
  public Map<String, byte[]> classes() {
    return Collections.unmodifiableMap(classes);
  }

  /** Lambdas are lifted from their class files. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    byte[] bytes = classes.get(name.replaceFirst("\\.class$", "").replace('/', '.'));
    return bytes == null || !name.endsWith(".class")
        ? super.getResourceAsStream(name)
        : new ByteArrayInputStream(bytes);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = classes.get(name);
    if (bytes == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, bytes, 0, bytes.length);
  }
}
