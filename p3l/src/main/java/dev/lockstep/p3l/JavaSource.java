package dev.lockstep.p3l;

import dev.lockstep.p3l.Syntax.Arithmetic;
import dev.lockstep.p3l.Syntax.Declaration;
import dev.lockstep.p3l.Syntax.Definition;
import dev.lockstep.p3l.Syntax.Expression;
import dev.lockstep.p3l.Syntax.Java;
import dev.lockstep.p3l.Syntax.Numeral;
import dev.lockstep.p3l.Syntax.Sequential;
import dev.lockstep.p3l.Syntax.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The Java class that holds a program's bodies. Each stands on the lines that it has in the
 * program, so that stack traces and the lifter name the user's own lines.
 */
final class JavaSource {
  static final String CLASS = "P3lBodies";

  private final StringBuilder text = new StringBuilder();

  /** By where each starts in the text. */
  private final TreeMap<Integer, Java> copied = new TreeMap<>();

  private int offset;
  private int line = 1;
  private int linesWritten = 1;

  /** The sequential modules are numbered as in this list. */
  JavaSource(List<Definition> modules, List<Java> members) {
    text.append("import module java.base; import dev.lockstep.Lambda;")
        .append(" public final class " + CLASS + " implements Serializable {");
    TreeMap<Integer, Runnable> parts = new TreeMap<>();
    members.forEach(member -> parts.put(member.place().offset(), () -> copy(member)));
    for (int i = 0; i < modules.size(); i++) {
      int number = i;
      Java body = ((Sequential) modules.get(i).construct()).body();
      parts.put(body.place().offset(), () -> module(number, modules.get(number), body));
    }
    parts.values().forEach(Runnable::run);
    text.append("\n}\n");
  }

  /**
   * Three members: the records {@code In$N} and {@code Out$N}, and a method that gives the lambda.
   */
  private void module(int number, Definition module, Java body) {
    String in = "In$" + number;
    String out = "Out$" + number;
    // A record needs a component for its array to give the shape.
    text.append(
        " public record %s(%s) {}"
            .formatted(
                in,
                module.ins().isEmpty()
                    ? "boolean none"
                    : components(module.ins())
                        + innerSizes(module).stream()
                            .map(name -> ", int size$" + name)
                            .collect(Collectors.joining())));
    text.append(" public record %s(%s) {}".formatted(out, components(module.outs())));
    text.append(
        " public Lambda.RecordToRecord<%s, %s> body$%d() { return $in -> {"
            .formatted(in, out, number));
    Set<String> sizes = new HashSet<>();
    for (int i = 0; i < module.ins().size(); i++) {
      Declaration each = module.ins().get(i);
      text.append(" var %s = $in.p%d();".formatted(each.name(), i));
      String empty = "";
      for (int axis = 0; axis < each.rank(); axis++) {
        String length = each.name() + "[0]".repeat(axis) + ".length";
        if (each.sizes().get(axis) instanceof Variable size && sizes.add(size.name())) {
          text.append(
              " final int %s = %s%s;"
                  .formatted(
                      size.name(),
                      axis == 0 ? "" : empty + " ? $in.size$" + size.name() + "() : ",
                      length));
        }
        empty += (empty.isEmpty() ? "" : " || ") + length + " == 0";
      }
    }
    for (Declaration each : module.outs()) {
      String extents =
          each.sizes().stream()
              .map(size -> "[(int) " + java(size) + "]")
              .collect(Collectors.joining());
      text.append(
          " %s %s%s;"
              .formatted(
                  type(each),
                  each.name(),
                  each.rank() == 0 ? "" : " = new " + each.type().java + extents));
    }
    boolean isCondition = module.outs().getFirst().name().text().equals(Bodies.DONE);
    text.append(isCondition ? " " + Bodies.DONE + " = (" : " if (true) {");
    copy(body);
    text.append(isCondition ? ");" : "}");
    text.append(
        " return new %s(%s); }; }"
            .formatted(
                out,
                module.outs().stream()
                    .map(each -> each.name().text())
                    .collect(Collectors.joining(", "))));
  }

  /** The sizes that an array cannot show once an earlier axis is empty, which follow the inputs. */
  static List<String> innerSizes(Definition module) {
    return module.ins().stream()
        .flatMap(in -> in.sizes().stream().skip(1))
        .filter(Variable.class::isInstance)
        .map(size -> ((Variable) size).name())
        .distinct()
        .toList();
  }

  private static String java(Expression size) {
    return switch (size) {
      case Numeral numeral -> numeral.value() + "L";
      case Variable variable -> variable.name();
      case Arithmetic(char operator, Expression left, Expression right, Place _) ->
          (operator == '/' ? "Math.floorDiv(%s, %s)" : "(%s " + operator + " %s)")
              .formatted(java(left), java(right));
    };
  }

  private static String components(List<Declaration> parts) {
    return IntStream.range(0, parts.size())
        .mapToObj(i -> type(parts.get(i)) + " p" + i)
        .collect(Collectors.joining(", "));
  }

  private static String type(Declaration each) {
    return each.type().java + "[]".repeat(each.rank());
  }

  private void copy(Java java) {
    line += newlines(java.place().text().substring(offset, java.place().offset()));
    offset = java.place().offset();
    text.repeat("\n", Math.max(0, line - linesWritten));
    linesWritten = Math.max(line, linesWritten) + newlines(java.text());
    copied.put(text.length(), java);
    text.append(java.text());
    // A comment on its last line would take in what follows.
    if (java.text().substring(java.text().lastIndexOf('\n') + 1).contains("//")) {
      text.append('\n');
      linesWritten++;
    }
  }

  private static int newlines(String text) {
    return (int) text.chars().filter(c -> c == '\n').count();
  }

  String text() {
    return text.toString();
  }

  /** Our own text is faulty only through the user's before it, so that its end takes the blame. */
  Place place(long position) {
    Map.Entry<Integer, Java> before =
        Objects.requireNonNullElse(copied.floorEntry((int) position), copied.firstEntry());
    Java java = before.getValue();
    return java.place()
        .at(
            java.place().offset()
                + Math.clamp(position - before.getKey(), 0, java.text().length()));
  }
}
