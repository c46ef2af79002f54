package dev.lockstep.lift;

import dev.lockstep.scalar.Callee;
import java.io.Serializable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The real lambda, for the elements on which a lifted one would throw. It must see what the formula
 * saw, so it gets the same copies of captured arrays; fields cannot be copied, and are compared.
 */
final class Fallback implements Callee {
  private final Translation translation;
  private final List<@Nullable Object> values;
  private final IdentityHashMap<Object, Object> copies;
  private @Nullable Object rebuilt;
  private volatile boolean verified;

  Fallback(
      Translation translation,
      List<@Nullable Object> values,
      IdentityHashMap<Object, Object> copies) {
    this.translation = translation;
    this.values = values;
    this.copies = copies;
  }

  private synchronized Object lambda() {
    if (rebuilt == null) {
      rebuilt = Lambdas.withArraysCopied(Objects.requireNonNull(values.get(Reads.LAMBDA)), copies);
    }
    return rebuilt;
  }

  /** It may return after all: from a handler, or where Java's math differs in the last digit. */
  @Override
  public Object call(int result, Object[] arguments) {
    Object value = new ReflectiveCallee(lambda(), translation.contract()).call(result, arguments);
    if (!verified && !seesTheSame()) {
      return new Stale().call(result, arguments);
    }
    verified = true;
    return value;
  }

  @Override
  public Callee standby() {
    return seesTheSame() ? new ReflectiveCallee(lambda(), translation.contract()) : new Stale();
  }

  private record Stale() implements Callee, Serializable {
    @Override
    public Object call(int result, Object[] arguments) {
      throw new IllegalStateException(
          "a lambda has to be called for an element that throws, but a field that it reads has changed since; evaluate its array first");
    }
  }

  private synchronized boolean seesTheSame() {
    List<@Nullable Object> now = translation.reads().repeat(lambda());
    return now != null
        && translation.parameters().stream()
            .allMatch(read ->
                read == Reads.LAMBDA
                    || Objects.deepEquals(
                        now.get(read), copies.getOrDefault(values.get(read), values.get(read))));
  }
}
