package dev.lockstep.gpu.code;

import dev.lockstep.gpu.driver.Device;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Target;
import dev.lockstep.scalar.ScalarType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The text of one kernel as it is written, and the arguments that the text needs. A value is the
 * string that names it. In the text, {@code t} is a thread's place in its group, {@code g} is the
 * group's, {@code ix} is the type of an index, and {@code failed} is set once the thread has met an
 * error.
 */
final class Source {
  /** Larger numbers are arguments, so that other shapes can use the same compiled kernel. */
  private static final int MAX_LITERAL = 32;

  private static final int MAX_NUMBERS = 64;

  private final boolean hasLongIndices;
  private final StringBuilder prelude = new StringBuilder();
  private final StringBuilder locals = new StringBuilder();
  private StringBuilder text = new StringBuilder();
  private final List<Buffer> buffers = new ArrayList<>();
  private final Set<Buffer> written = new HashSet<>();
  private final Map<String, Buffer> references = new HashMap<>();
  private final List<Long> numbers = new ArrayList<>(List.of(0L));
  private final Map<Long, String> namedNumbers = new HashMap<>();
  private final Set<String> included = new HashSet<>();
  private final List<Hazard> hazards = new ArrayList<>();
  private int names;
  private long localBytes;

  Source(boolean hasLongIndices) {
    this.hasLongIndices = hasLongIndices;
  }

  void line(String format, Object... arguments) {
    text.append(format.formatted(arguments)).append('\n');
  }

  void block(String header, Runnable body) {
    line("%s {", header);
    body.run();
    line("}");
  }

  void when(String condition, Runnable body) {
    block("if (" + condition + ")", body);
  }

  /** A loop that the device's compiler writes out. */
  void repeat(int times, Consumer<String> body) {
    String k = fresh();
    line("#pragma unroll");
    block("for (int %1$s = 0; %1$s < %2$s; %1$s++)".formatted(k, times), () -> body.accept(k));
  }

  void loop(Object from, Object below, Object step, Consumer<String> body) {
    String i = fresh();
    block(
        "for (ix %1$s = %2$s; %1$s < %3$s; %1$s += %4$s)".formatted(i, from, below, step),
        () -> body.accept(i));
  }

  /** Waits for the group, and makes its writes to local memory visible. */
  void barrier() {
    line("barrier(CLK_LOCAL_MEM_FENCE);");
  }

  String fresh() {
    return "v" + names++;
  }

  String declare(String type, String value) {
    String name = fresh();
    line("%s %s = %s;", type, name, value);
    return name;
  }

  String index(String format, Object... arguments) {
    return declare("ix", format.formatted(arguments));
  }

  String condition(String format, Object... arguments) {
    return declare("bool", format.formatted(arguments));
  }

  List<String> variables(List<ScalarType> types, List<String> values) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> declare(Types.name(types.get(i)), values.get(i)))
        .toList();
  }

  /** All at once, so that a value may be one of the targets. */
  void assign(List<ScalarType> types, List<String> targets, List<String> values) {
    List<String> copies = variables(types, values);
    for (int i = 0; i < types.size(); i++) {
      line("%s = %s;", targets.get(i), copies.get(i));
    }
  }

  /** An array in local memory for each type. */
  List<String> locals(List<ScalarType> types, long length) {
    localBytes += Types.bytes(types) * length;
    if (localBytes > Target.LOCAL_BYTES) {
      throw new UnsupportedOperationException(
          "a kernel's tuples are too wide for a GPU's local memory");
    }
    List<String> arrays = new ArrayList<>();
    for (ScalarType type : types) {
      arrays.add(fresh());
      locals.append("local %s %s[%s];\n".formatted(Types.name(type), arrays.getLast(), length));
    }
    return arrays;
  }

  /** An array of the thread's own for each type. */
  List<String> privates(List<ScalarType> types, int length) {
    List<String> arrays = new ArrayList<>();
    for (ScalarType type : types) {
      arrays.add(fresh());
      line("%s %s[%s];", Types.name(type), arrays.getLast(), length);
    }
    return arrays;
  }

  /** One element of each array. */
  static List<String> at(List<String> arrays, String index) {
    return arrays.stream().map(array -> array + "[" + index + "]").toList();
  }

  String number(long value) {
    if (Math.abs(value) <= MAX_LITERAL
        || (numbers.size() >= MAX_NUMBERS && !namedNumbers.containsKey(value))) {
      return value < 0 ? "(" + value + ")" : Long.toString(value);
    }
    return namedNumbers.computeIfAbsent(value, this::argument);
  }

  /** A number that is an argument however small it is. */
  String argument(long value) {
    numbers.add(value);
    return "((ix) n.of[" + (numbers.size() - 1) + "])";
  }

  /** For a dividend that is not negative. Devices divide slowly, so it multiplies instead. */
  String quotient(String dividend, long divisor) {
    if (hasLongIndices || divisor <= MAX_LITERAL) {
      return index("(uix) (%s) / %s", dividend, number(divisor));
    }
    int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1) - 1;
    long reciprocal = Math.ceilDiv(1L << (Integer.SIZE + shift), divisor);
    return index(
        "mul_hi((uint) (%s), (uint) %s) >> %s",
        dividend, number(reciprocal), numbers.size() < MAX_NUMBERS ? argument(shift) : shift);
  }

  record Split(String high, String low) {}

  /** The quotient and the remainder. */
  Split split(String dividend, long divisor) {
    String high = quotient(dividend, divisor);
    return new Split(high, index("%s - %s * %s", dividend, high, number(divisor)));
  }

  String reading(Buffer buffer) {
    if (!buffers.contains(buffer)) {
      buffers.add(buffer);
    }
    return "b" + buffers.indexOf(buffer);
  }

  String writing(Buffer buffer) {
    written.add(buffer);
    return reading(buffer);
  }

  /** Stands for a table or a function, which is no value on the device. */
  String reference(Buffer buffer) {
    String name = "reference" + buffer.id();
    references.put(name, buffer);
    return name;
  }

  Buffer referent(String reference) {
    return Objects.requireNonNull(references.get(reference));
  }

  /** Its number among this kernel's. */
  int hazard(Hazard hazard) {
    if (hazards.isEmpty()) {
      define("PART_BITS", Hazard.PART_BITS);
      define("HAZARD_BITS", Hazard.HAZARD_BITS);
      define("TICKET", Hazard.TICKET);
      define("CHECKS", Hazard.CHECKS);
      define("CALL", Hazard.CALL);
      include("atomics");
      include("faults");
    }
    if (!hazards.contains(hazard)) {
      hazards.add(hazard);
    }
    return hazards.indexOf(hazard);
  }

  void define(String macro, Object value) {
    prelude.append("#define %s %s\n".formatted(macro, value));
  }

  /** Functions from a file of this package. */
  void include(String name) {
    if (included.add(name)) {
      prelude.append(resource(name));
    }
  }

  /** Statements from a file of this package. */
  void insert(String name) {
    text.append(resource(name));
  }

  /** A function before the kernel, which cannot use its arguments. */
  void function(String header, Supplier<String> result) {
    StringBuilder outer = text;
    text = new StringBuilder();
    block(header, () -> line("return %s;", result.get()));
    prelude.append(text);
    text = outer;
  }

  private static String resource(String name) {
    try (InputStream file = Source.class.getResourceAsStream(name + ".cl")) {
      return new String(Objects.requireNonNull(file).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Launch launch(long groups) {
    StringJoiner parameters = new StringJoiner(", ");
    for (Buffer buffer : buffers) {
      parameters.add(
          "global %s%s* restrict %s"
              .formatted(
                  written.contains(buffer) ? "" : "const ",
                  Types.name(buffer.type()),
                  reading(buffer)));
    }
    if (!hazards.isEmpty()) {
      parameters.add("global ulong* faults");
    }
    String source =
        """
        #pragma OPENCL FP_CONTRACT OFF
        #define THREADS %s
        typedef %2$s ix;
        typedef u%2$s uix;
        typedef struct { long of[%3$s]; } Numbers;
        %4$s
        kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void run(%5$s) {
        %6$s
        const int t = get_local_id(0);
        const ix g = get_group_id(0);
        bool failed = false;
        %7$s}
        """
            .formatted(
                Device.THREADS,
                hasLongIndices ? "long" : "int",
                numbers.size(),
                prelude,
                parameters.add("const Numbers n"),
                locals,
                text);
    return new Launch(
        source,
        groups,
        List.copyOf(buffers),
        numbers.stream().mapToLong(Long::longValue).toArray(),
        List.copyOf(hazards));
  }
}
