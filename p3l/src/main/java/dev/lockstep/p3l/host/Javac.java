package dev.lockstep.p3l.host;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Keeps what the JDK's compiler makes in memory. */
public final class Javac extends ForwardingJavaFileManager<JavaFileManager> {
  public static final List<String> OPTIONS = List.of("-proc:none", "-g");

  private final Map<String, byte[]> classes = new LinkedHashMap<>();
  private final Map<String, URI> sources = new HashMap<>();

  public Javac(JavaFileManager files) {
    super(files);
  }

  public static JavaCompiler compiler() {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new IllegalStateException("compiling needs a JDK, and this Java has no jdk.compiler");
    }
    return compiler;
  }

  /** By name, in the order that they were made. */
  public Map<String, byte[]> classes() {
    return classes;
  }

  public URI sourceOf(String name) {
    return Objects.requireNonNull(sources.get(name));
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String name, JavaFileObject.Kind kind, FileObject source) {
    sources.put(name, source.toUri());
    return new SimpleJavaFileObject(
        URI.create("memory:/" + sources.size() + kind.extension), kind) {
      @Override
      public OutputStream openOutputStream() {
        return new ByteArrayOutputStream() {
          @Override
          public void close() {
            classes.put(name, toByteArray());
          }
        };
      }
    };
  }
}
