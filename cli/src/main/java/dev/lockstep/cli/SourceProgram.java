package dev.lockstep.cli;

import dev.lockstep.lift.MemoryLoader;
import dev.lockstep.p3l.host.Javac;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * A source file compiled in memory, and launched by the rules of {@code java File.java}. The JDK's
 * own source launcher has no public API, and a second JVM would double the start-up time.
 */
final class SourceProgram {

  private final Method main;
  private final Class<?> mainClass;

  private SourceProgram(Class<?> mainClass, Method main) {
    this.mainClass = mainClass;
    this.main = main;
  }

  /** Other source files beside it are compiled as they are needed. */
  static SourceProgram compile(Path file, PrintWriter diagnostics)
      throws IOException, ClassNotFoundException {
    JavaCompiler compiler = Javac.compiler();
    Path source = file.toAbsolutePath().normalize();
    StandardJavaFileManager files =
        compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    Javac output = new Javac(files);
    try (output) {
      files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root(source)));
      if (!compiler
          .getTask(diagnostics, output, null, Javac.OPTIONS, null, files.getJavaFileObjects(file))
          .call()) {
        throw new IllegalArgumentException(file + " does not compile");
      }
    }
    MemoryLoader loader = new MemoryLoader(output.classes());
    for (String name : output.classes().keySet()) {
      if (name.contains("$") || !Path.of(output.sourceOf(name)).normalize().equals(source)) {
        continue;
      }
      Class<?> type = loader.loadClass(name);
      Method main = findMain(type, String[].class);
      main = main == null ? findMain(type) : main;
      if (main != null) {
        return new SourceProgram(type, main);
      }
    }
    throw new IllegalArgumentException(file + " has no main method");
  }

  /** The folder that its package's folders are in, if they are there, and otherwise its own. */
  private static Path root(Path source) throws IOException {
    Path folder = source.resolveSibling(".").normalize();
    Matcher declared =
        Pattern.compile("(?m)^\\s*package\\s+([\\w.]+)\\s*;")
            .matcher(Files.readString(source, StandardCharsets.ISO_8859_1));
    Path inner = Path.of(declared.find() ? declared.group(1).replace('.', '/') : "");
    return folder.endsWith(inner)
        ? folder.resolve("../".repeat(inner.getNameCount())).normalize()
        : folder;
  }

  private static @Nullable Method findMain(Class<?> type, Class<?>... parameters) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals("main")
            && Arrays.equals(method.getParameterTypes(), parameters)
            && !Modifier.isPrivate(method.getModifiers())) {
          return method;
        }
      }
    }
    return null;
  }

  /** Whatever the program throws arrives as an {@code InvocationTargetException}. */
  void run(String[] arguments) throws ReflectiveOperationException {
    Thread.currentThread().setContextClassLoader(mainClass.getClassLoader());
    Object instance = null;
    if (!Modifier.isStatic(main.getModifiers())) {
      Constructor<?> constructor = mainClass.getDeclaredConstructor();
      constructor.setAccessible(true);
      instance = constructor.newInstance();
    }
    main.setAccessible(true);
    main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
  }
}
