package dev.lockstep.cli;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/** Collects the compiler's output in memory, and loads classes from it. */
final class MemoryLoader extends ClassLoader {
  private record Output(Path source, ByteArrayOutputStream bytes) {}

  private final Map<String, Output> classes = new LinkedHashMap<>();

  MemoryLoader() {
    super(SourceProgram.LOADER_NAME, MemoryLoader.class.getClassLoader());
  }

  JavaFileManager collecting(JavaFileManager files) {
    return new ForwardingJavaFileManager<>(files) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject source) {
        return new SimpleJavaFileObject(URI.create("memory:/" + name + kind.extension), kind) {
          @Override
          public OutputStream openOutputStream() {
            Output output =
                new Output(Path.of(source.toUri()).normalize(), new ByteArrayOutputStream());
            classes.put(name, output);
            return output.bytes();
          }
        };
      }
    };
  }

  List<String> topLevelClassesOf(Path file) {
    Path source = file.toAbsolutePath().normalize();
    return classes.entrySet().stream()
        .filter(entry -> entry.getValue().source().equals(source) && !entry.getKey().contains("$"))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Lambdas are lifted from their class files. */
  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    Output output = classes.get(name.replaceFirst("\\.class$", "").replace('/', '.'));
    return output == null || !name.endsWith(".class")
        ? super.getResourceAsStream(name)
        : new ByteArrayInputStream(output.bytes().toByteArray());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Output output = classes.get(name);
    if (output == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, output.bytes().toByteArray(), 0, output.bytes().size());
  }
}
