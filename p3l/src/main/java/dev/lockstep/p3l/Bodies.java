package dev.lockstep.p3l;

import dev.lockstep.Lambda;
import dev.lockstep.lift.MemoryLoader;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Java;
import dev.lockstep.p3l.host.ClassCache;
import dev.lockstep.p3l.host.Javac;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/** Compiles the Java in a program. */
final class Bodies {
  /** The output of a loop's condition, which no user's name can be. */
  static final String DONE = "$done";

  private Bodies() {}

  /** By the modules' names. */
  static Map<String, Body> compile(
      List<Definition> modules, List<Java> members, @Nullable ClassCache cache) {
    JavaSource source = new JavaSource(modules, members);
    String file = new File(source.place(0).file()).getName();
    ClassLoader loader =
        new MemoryLoader(
            cache == null
                ? classes(source, file)
                : cache.get(
                    libraries() + file + "\n" + source.text(), () -> classes(source, file)));
    try {
      Class<?> all = loader.loadClass(JavaSource.CLASS);
      Object instance = all.getConstructor().newInstance();
      Map<String, Body> bodies = new HashMap<>();
      for (int i = 0; i < modules.size(); i++) {
        bodies.put(
            modules.get(i).name().text(),
            new Body(
                modules.get(i),
                loader.loadClass(JavaSource.CLASS + "$In$" + i),
                loader.loadClass(JavaSource.CLASS + "$Out$" + i),
                all.getMethod("body$" + i).invoke(instance)));
      }
      return bodies;
    } catch (ReflectiveOperationException | ExceptionInInitializerError e) {
      Place place = members.isEmpty() ? source.place(0) : members.getFirst().place();
      throw place.error(
          "the program's Java could not be set up: %s",
          Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static Map<String, byte[]> classes(JavaSource source, String file) {
    JavaCompiler compiler = Javac.compiler();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    try (Javac files = new Javac(compiler.getStandardFileManager(null, null, null))) {
      List<String> options = new ArrayList<>(Javac.OPTIONS);
      options.addAll(List.of("-implicit:none", "-sourcepath", "", "-cp", classPath()));
      boolean compiled;
      try {
        compiled =
            compiler
                .getTask(
                    Writer.nullWriter(),
                    files,
                    diagnostics,
                    options,
                    null,
                    List.of(unit(source, file)))
                .call();
      } catch (IllegalStateException | StackOverflowError e) {
        compiled = false;
      }
      for (Diagnostic<?> each : diagnostics.getDiagnostics()) {
        if (each.getKind() == Diagnostic.Kind.ERROR) {
          String message =
              each.getMessage(Locale.ROOT)
                  .replaceAll("\n\\s*location:.*", "")
                  .replaceAll("\n\\s*", "; ")
                  .replaceAll(" +", " ");
          throw source.place(each.getPosition()).error("%s", message);
        }
      }
      if (!compiled) {
        throw source.place(0).error("the program's Java nests too deeply for the compiler");
      }
      return files.classes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** Constants are compiled in, so a changed jar needs new classes. */
  private static String libraries() {
    return Stream.of(System.getProperty("java.class.path", "").split(File.pathSeparator, -1))
        .map(entry -> entry + " " + new File(entry).lastModified() + "\n")
        .collect(Collectors.joining());
  }

  /** Lockstep may be on the module path, or in a loader of its own. */
  private static String classPath() throws URISyntaxException {
    URI core = Lambda.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    String others = System.getProperty("java.class.path", "");
    return Path.of(core) + (others.isEmpty() ? "" : File.pathSeparator + others);
  }

  /** It has the program's own name, which is then the one in stack traces. */
  private static JavaFileObject unit(JavaSource source, String file) throws URISyntaxException {
    return new SimpleJavaFileObject(
        new URI("memory", null, "/" + file, null), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoresErrors) {
        return source.text();
      }

      @Override
      public boolean isNameCompatible(String name, Kind kind) {
        return name.equals(JavaSource.CLASS);
      }
    };
  }
}
