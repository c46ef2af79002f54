package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Fused;
import dev.lockstep.plan.Kernel;
import dev.lockstep.plan.ScanOrder;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.Monoids;
import dev.lockstep.scalar.Recurrence;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** The kernels that are scans of a {@link Recurrence}. */
final class Sequences {
  private Sequences() {}

  private interface Sink {
    void store(Source source, String position, List<String> results);
  }

  static void addScan(Code code, Kernel.Scan scan) {
    ScanOrder order = scan.order();
    // Flags mark where short lines start, so together they are one long line.
    boolean joins = order.tiling() == ScanOrder.Tiling.SHORT_LINES && !order.inSequence();
    ScanCode.add(
        code,
        of(scan.body(), scan.recurrence(), into(scan.results())),
        joins
            ? new ScanOrder(
                1, order.outer() * order.length(), order.inner(), order.reverse(), false)
            : order);
  }

  /** The sum of the counts before each, in place of a count. */
  static Buffer addOffsets(Code code, Buffer counts) {
    Buffer offsets = code.newScratch(counts.type(), counts.shape());
    ScanCode.add(
        code,
        of(Fused.whole(counts), countsBefore(counts.type()), into(List.of(offsets))),
        ScanCode.line(counts.shape().size()));
    return offsets;
  }

  /** Elements that are kept go to the front, and a zero for each of the others to the back. */
  static void addPack(Code code, Kernel.Pack pack) {
    Buffer result = pack.results().getFirst();
    long length = pack.body().shape().size();
    long capacity = result.shape().size();
    if (capacity > length) {
      MapCode.fill(code, result, Fused.zeros(result.shape(), List.of(result.type())));
    }
    ScalarType index = length <= Integer.MAX_VALUE ? ScalarType.I32 : ScalarType.I64;
    List<ScalarType> types = List.of(index, result.type(), ScalarType.BOOL);
    Recurrence counting = countsBefore(index);
    Recurrence packing =
        new Recurrence(
            "pack",
            counting.identity(),
            Formula.of(types, x -> List.of(x.get(0).plus(x.get(2).to(index)))),
            counting.merge(),
            Formula.of(
                types,
                x ->
                    List.of(
                        x.get(0).plus(x.get(2).to(index)),
                        x.get(2).select(x.get(1), x.get(1).constant(0)),
                        x.get(2).select(x.get(0), x.get(0).not()))),
            false);
    Sink sink =
        (source, position, x) -> {
          String place =
              source.index(
                  "%1$s >= 0 ? %1$s : %2$s - %3$s + ~%1$s",
                  x.get(1), source.number(length - 1), position);
          source.line(
              "if (%1$s < %2$s) %3$s[%1$s] = %4$s;",
              place, source.number(capacity), source.writing(result), x.get(0));
        };
    ScanCode.add(code, of(pack.body(), packing, sink), ScanCode.line(length));
  }

  private static Recurrence countsBefore(ScalarType type) {
    return Recurrence.of(Monoids.SUM.over(type), List.of(type), false, true, false, List.of(0));
  }

  private static Sink into(List<Buffer> results) {
    return (source, position, values) ->
        source.assign(
            results.stream().map(Buffer::type).toList(),
            Source.at(results.stream().map(source::writing).toList(), position),
            values);
  }

  private static Sequence of(Fused body, Recurrence recurrence, Sink sink) {
    Varying varying = new Varying(body, 1);
    return new Sequence() {
      @Override
      public List<ScalarType> state() {
        return recurrence.state();
      }

      @Override
      public List<ScalarType> elements() {
        return varying.types();
      }

      @Override
      public List<ScalarType> results() {
        List<ScalarType> all = recurrence.turn().resultTypes();
        return all.subList(state().size(), all.size());
      }

      @Override
      public List<String> load(Source source, String position) {
        return varying.load(source, position);
      }

      @Override
      public List<String> identity(Source source) {
        return Site.origin(source).feed(body, recurrence.identity(), List.of(), List.of());
      }

      @Override
      public List<String> step(Source source, List<String> state, List<String> element) {
        return FormulaCode.write(
            source, recurrence.step(), state, varying.completed(source, element));
      }

      @Override
      public List<String> merge(Source source, List<String> left, List<String> right) {
        return Site.origin(source)
            .feed(
                body,
                recurrence.merge(),
                Lists.joined(state(), state()),
                Lists.joined(left, right));
      }

      @Override
      public List<String> turn(Source source, List<String> state, List<String> element) {
        return FormulaCode.write(
            source, recurrence.turn(), state, varying.completed(source, element));
      }

      @Override
      public void store(Source source, String position, List<String> results) {
        sink.store(source, position, results);
      }
    };
  }
}
