package dev.lockstep.cpu;

import dev.lockstep.engine.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Something for each member of a {@link Crew}, made when that member first needs it. */
final class PerMember<T> {
  private final IntFunction<T> make;
  private final List<@Nullable T> made =
      new ArrayList<>(Collections.nCopies(Settings.threads(), null));

  PerMember(IntFunction<T> make) {
    this.make = make;
  }

  T get(int member) {
    T own = made.get(member);
    if (own == null) {
      own = make.apply(member);
      made.set(member, own);
    }
    return own;
  }

  void forEach(Consumer<T> action) {
    for (T each : made) {
      if (each != null) {
        action.accept(each);
      }
    }
  }
}
