package dev.lockstep.gpu.code;

import dev.lockstep.plan.Fused;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A body's results, less those that are the same everywhere. Only the others need to pass through
 * local memory, and a table could not.
 */
final class Varying {
  private final Fused body;
  private final List<Fused> parts;
  private final List<Integer> chosen;
  private final Fused varying;

  /** The first {@code always} results count as varying in any case. */
  Varying(Fused body, int always) {
    this.body = body;
    this.parts = body.apart();
    this.chosen =
        IntStream.range(0, parts.size())
            .filter(i -> i < always || !parts.get(i).streams().isEmpty())
            .boxed()
            .toList();

    this.varying = Fused.combine(body.shape(), List.of(body), x -> Formula.pick(x, chosen));
  }

  List<ScalarType> types() {
    return varying.formula().resultTypes();
  }

  List<String> load(Source source, String position) {
    return Site.origin(source).at(varying, Site.axes(body.shape()), position).evaluate(varying);
  }

  /** All the body's results, given those that vary. */
  List<String> completed(Source source, List<String> values) {
    return IntStream.range(0, parts.size())
        .mapToObj(i ->
            chosen.contains(i)
                ? values.get(chosen.indexOf(i))
                : Site.origin(source).evaluate(parts.get(i)).getFirst())
        .toList();
  }
}
