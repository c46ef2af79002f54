package dev.lockstep.graph;

import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An array in the lazy graph. Its elements never change, but once they are stored it forgets how
 * they were made, for every expression that holds it.
 */
public final class Value {

  /** Where a value's elements come from. */
  public sealed interface Source {}

  record Stored(Storage storage, Range range) implements Source {}

  /**
   * Yet to be computed.
   *
   * @param depth the longest chain of pending values that ends here
   */
  public record Pending(Node node, List<Value> operands, int depth) implements Source {}

  /** An argument of a function that is being traced. */
  record Parameter() implements Source {}

  private final Shape shape;
  private final ScalarType type;
  private final boolean traced;
  private volatile Source source;
  private volatile boolean passedThrough;
  private volatile boolean inspected;
  private volatile List<Value> companions = List.of();

  private Value(Shape shape, ScalarType type, Source source, boolean traced) {
    this.shape = shape;
    this.type = type;
    this.source = source;
    this.traced = traced;
  }

  public static Value stored(Shape shape, ScalarType type, Storage storage, Range range) {
    return new Value(shape, type, new Stored(storage, range), false);
  }

  public static Value parameter(Shape shape, ScalarType type) {
    return new Value(shape, type, new Parameter(), true);
  }

  public static Value pending(Shape shape, ScalarType type, Node node, List<Value> operands) {
    int depth = 0;
    boolean traced = false;
    for (Value operand : operands) {
      depth = Math.max(depth, operand.depth());
      traced |= operand.traced;
    }
    return new Value(shape, type, new Pending(node, List.copyOf(operands), depth + 1), traced);
  }

  public Shape shape() {
    return shape;
  }

  public ScalarType type() {
    return type;
  }

  public Source source() {
    return source;
  }

  public int depth() {
    return source instanceof Pending pending ? pending.depth() : 0;
  }

  /** The size of the elements if stored, as a double so that no shape overflows it. */
  public double bytes() {
    return (double) shape.size() * type.bytes();
  }

  /** Whether it depends on a parameter, and so has no elements yet. */
  public boolean isTraced() {
    return traced;
  }

  public @Nullable Storage storage() {
    return source instanceof Stored stored ? stored.storage() : null;
  }

  public void settle(Storage storage) {
    source = new Stored(storage, type.range());
    companions = List.of();
  }

  /** Marks values that must be computed together, and only once. */
  public static void settleTogether(List<Value> values) {
    // One that a loop computes before it starts must not wait for one that changes in it.
    values.stream()
        .filter(value -> value.storage() == null)
        .collect(Collectors.partitioningBy(Value::isTraced, Collectors.toUnmodifiableList()))
        .values()
        .forEach(group -> group.forEach(value -> value.companions = group));
  }

  /** The values, this one included, that are computed together; otherwise none. */
  public List<Value> companions() {
    return companions;
  }

  /** Whether an earlier evaluation computed it on the way, without keeping it. */
  public boolean wasPassedThrough() {
    return passedThrough;
  }

  /** True, as a rule, only the first time that it is called. */
  public boolean markInspected() {
    boolean first = !inspected;
    inspected = true;
    return first;
  }

  public void markPassedThrough() {
    passedThrough = true;
  }
}
