package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scatter whose indices have been sorted. The values of each index are scanned, and the last one
 * is combined into the target. The operator need have no identity, so a state says whether it is
 * empty, continues a segment or starts one.
 *
 * @param order where each element was before sorting; null if it has not moved
 */
record SegmentTotals(Kernel.Scatter kernel, Buffer indices, @Nullable Buffer order)
    implements Sequence {
  private static final String EMPTY = "0";
  private static final String CONTINUES = "1";
  private static final String STARTS = "2";

  private Buffer target() {
    return kernel.results().getFirst();
  }

  @Override
  public List<ScalarType> state() {
    return List.of(target().type(), ScalarType.U8);
  }

  @Override
  public List<ScalarType> elements() {
    return state();
  }

  @Override
  public List<ScalarType> results() {
    return List.of(target().type());
  }

  @Override
  public List<String> load(Source source, String position) {
    Fused values = kernel.body().apart().get(1);
    String original =
        order == null ? position : source.index("%s[%s]", source.reading(order), position);
    return List.of(
        Site.origin(source)
            .at(values, Site.axes(values.shape()), original)
            .evaluate(values)
            .getFirst(),
        "%1$s[%2$s] == %1$s[max(%2$s - 1, (ix) 0)] ? %3$s : %4$s"
            .formatted(source.reading(indices), position, CONTINUES, STARTS));
  }

  @Override
  public List<String> identity(Source source) {
    return List.of("0", EMPTY);
  }

  @Override
  public List<String> step(Source source, List<String> state, List<String> element) {
    return merge(source, state, element);
  }

  @Override
  public List<String> merge(Source source, List<String> left, List<String> right) {
    List<String> both = source.variables(state(), left);
    source.when(
        "%s == %s && %s != %s".formatted(right.get(1), CONTINUES, left.get(1), EMPTY),
        () -> source.line("%s = %s;", both.get(0), combined(source, left.get(0), right.get(0))));
    source.block(
        "else if (%s != %s)".formatted(right.get(1), EMPTY),
        () -> source.assign(state(), both, right));
    return both;
  }

  @Override
  public List<String> turn(Source source, List<String> state, List<String> element) {
    List<String> next = merge(source, state, element);
    return Lists.joined(next, next.subList(0, 1));
  }

  @Override
  public void store(Source source, String position, List<String> results) {
    String index = source.index("%s[%s]", source.reading(indices), position);
    String ends =
        "(%1$s == %2$s || %3$s[%1$s + 1] != %4$s)"
            .formatted(
                position,
                source.number(indices.shape().size() - 1),
                source.reading(indices),
                index);
    source.when(
        "%s && (uix) %s < %s".formatted(ends, index, source.number(target().shape().size())),
        () -> {
          String element = source.writing(target()) + "[" + index + "]";
          source.line("%s = %s;", element, combined(source, element, results.getFirst()));
        });
  }

  private String combined(Source source, String left, String right) {
    // The monoid's own operands follow the index.
    Fused operands =
        Fused.combine(kernel.body().shape(), List.of(kernel.body()), x -> x.subList(1, x.size()));
    return Site.origin(source)
        .feed(
            operands,
            kernel.monoid().merge(),
            Lists.joined(results(), results()),
            List.of(left, right))
        .getFirst();
  }
}
