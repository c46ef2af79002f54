package dev.lockstep.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/**
 * A source file compiled in memory, and launched by the rules of {@code java File.java}. The JDK's
 * own source launcher has no public API, and a second JVM would double the start-up time.
 */
final class SourceProgram {
  static final String LOADER_NAME = "program";

  private final Method main;
  private final Class<?> mainClass;

  private SourceProgram(Class<?> mainClass, Method main) {
    this.mainClass = mainClass;
    this.main = main;
  }

  /** Other source files beside it are compiled as they are needed. */
  static SourceProgram compile(Path file, PrintWriter diagnostics)
      throws IOException, ClassNotFoundException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    MemoryLoader loader = new MemoryLoader();
    try (StandardJavaFileManager files =
        compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      files.setLocationFromPaths(
          StandardLocation.SOURCE_PATH,
          List.of(file.toAbsolutePath().resolveSibling(".").normalize()));
      var task =
          compiler.getTask(
              diagnostics,
              loader.collecting(files),
              null,
              List.of("-proc:none", "-g"),
              null,
              files.getJavaFileObjects(file));
      if (!task.call()) {
        throw new IllegalArgumentException(file + " does not compile");
      }
    }
    for (String name : loader.topLevelClassesOf(file)) {
      Class<?> type = loader.loadClass(name);
      Method main = findMain(type, String[].class);
      main = main == null ? findMain(type) : main;
      if (main != null) {
        return new SourceProgram(type, main);
      }
    }
    throw new IllegalArgumentException(file + " has no main method");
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
