package dev.lockstep.cpu.routine;

import dev.lockstep.engine.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Something for each member of a team of threads, made when that member first needs it. */
public final class PerMember<T> {
  private final IntFunction<T> make;
  private final List<@Nullable T> made = new ArrayList<@Nullable T>();

  public PerMember(IntFunction<T> make) {
    this.make = make;
    for (int member = Settings.threads(); member > 0; member--) {
      made.add(null);
    }
  }

  public T get(int member) {
    T own = made.get(member);
    if (own == null) {
      own = make.apply(member);
      made.set(member, own);
    }
    return own;
  }

  public void forEach(Consumer<T> action) {
    for (T each : made) {
      if (each != null) {
        action.accept(each);
      }
    }
  }
}
