package dev.lockstep.cpu.loop;

import dev.lockstep.math.Lowering;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** Compiles the segments of one loop into passes, which share its frame and its scratch. */
final class Passes {
  final Bank scratch = new Bank();
  final int firstScratch;
  private final Vectorising vectorising;

  Passes(int firstScratch, Vectorising vectorising) {
    this.firstScratch = firstScratch;
    this.vectorising = vectorising;
  }

  /** A new strip of scratch. */
  Address strip(ScalarType type) {
    return scratch.add(type).movedBy(firstScratch);
  }

  Pass compile(Segment whole) {
    Segment lowered = whole.with(Lowering.apply(whole.formula()));
    Prelude apart = Prelude.of(lowered, this);
    Pass[] once = apart == null ? new Pass[0] : split(apart.once());
    Pass[] each = split(apart == null ? lowered : apart.rest());
    return once.length == 0 && each.length == 1 ? each[0] : new Pass.Sequence(once, each);
  }

  /** For a segment that only ever runs on a single element. */
  Pass compileForOne(Segment whole) {
    return new Pass.Sequence(
        new Pass[0], split(whole.with(Lowering.apply(whole.formula())).forOne()));
  }

  private Pass[] split(Segment segment) {
    if (segment.isSequential()) {
      return new Pass[] {new TieredSegment(segment, vectorising)};
    }
    List<Segment> parts = Splitter.split(segment, this);
    Pass[] passes = new Pass[parts.size()];
    for (int i = 0; i < passes.length; i++) {
      Segment part = parts.get(i);
      passes[i] =
          part.repeatTerm() >= 0
              ? new RepetitionBuilder(part, this).build()
              : new TieredSegment(part, vectorising);
    }
    return passes;
  }
}
