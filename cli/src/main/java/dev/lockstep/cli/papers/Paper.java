package dev.lockstep.cli.papers;

import dev.lockstep.engine.Settings;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A paper, by its first author. */
public enum Paper {
  SIEGEL(() ->
      Stream.of(SiegelImages.figures(), SiegelCollectives.figures())
          .flatMap(List::stream)
          .toList()),
  STEELE(Steele::figures),
  MANIATTY(Maniatty::figures),
  SALTZ(Saltz::figures),
  DANELUTTO(Danelutto::figures);

  @SuppressWarnings("ImmutableEnumChecker") // They have no state.
  private final Supplier<List<Figure>> figures;

  Paper(Supplier<List<Figure>> figures) {
    this.figures = figures;
  }

  /** Runs its programs. */
  public List<Figure> figures() {
    return Settings.onCpu(figures::get);
  }
}
