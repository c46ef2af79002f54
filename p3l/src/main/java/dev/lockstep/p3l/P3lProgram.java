package dev.lockstep.p3l;

import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Sequential;
import dev.lockstep.p3l.host.ClassCache;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A P3L program that has been checked and compiled. Its bodies are Java, so loading and calling it
 * runs its author's code with your rights.
 */
public final class P3lProgram {
  private final Syntax.Program syntax;
  private final Interpreter interpreter;

  private P3lProgram(String file, String text, @Nullable ClassCache cache) {
    this.syntax = TreeBuilder.parse(file, text);
    Map<String, Definition> conditions = Checker.check(syntax);
    List<Definition> sequential =
        Stream.concat(syntax.modules().values().stream(), conditions.values().stream())
            .filter(module -> module.construct() instanceof Sequential)
            .toList();
    this.interpreter =
        new Interpreter(Bodies.compile(sequential, syntax.members(), cache), conditions);
  }

  /**
   * Reads a file in UTF-8.
   *
   * @throws P3lException at the first error in the program
   */
  public static P3lProgram load(Path file) throws IOException {
    return new P3lProgram(file.toString(), read(file), null);
  }

  /**
   * The same, keeping the compiled Java in a folder of your own, so that the next load is quick.
   */
  public static P3lProgram load(Path file, Path cache) throws IOException {
    return new P3lProgram(file.toString(), read(file), new ClassCache(cache));
  }

  /** From its text, and the name that errors are to give it. */
  public static P3lProgram of(String name, String text) {
    return new P3lProgram(name, text, null);
  }

  private static String read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(4 * Parsing.MAX_CHARACTERS + 1), StandardCharsets.UTF_8);
    }
  }

  /** The last module. */
  public P3lModule main() {
    return module(syntax.modules().lastEntry().getKey());
  }

  public P3lModule module(String name) {
    Definition definition = syntax.modules().get(name);
    if (definition == null) {
      throw new IllegalArgumentException(
          "there is no module %s; there are %s"
              .formatted(name, String.join(", ", syntax.modules().keySet())));
    }
    return new P3lModule(interpreter, definition);
  }
}
