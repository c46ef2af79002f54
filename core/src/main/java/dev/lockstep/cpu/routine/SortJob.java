package dev.lockstep.cpu.routine;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Blocks;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.graph.Routine;
import dev.lockstep.graph.Shape;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Primitive;
import dev.lockstep.scalar.Range;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.SortKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * What a sort is asked for. It sorts <em>items</em>, which are ints or longs: keys, or for an
 * argsort a key above an index. Generated loops make them, move them and turn them back, so one
 * sort serves every type.
 */
final class SortJob {
  /**
   * The longest rows of ints for a network. Longs have fewer lanes, and no vector minimum on AVX2.
   */
  private static final int MAX_NETWORK = 512;

  private static final int MIN_NETWORK_ROWS = 64;

  final ScalarType type;
  final ScalarType itemType;
  final boolean wantsIndices;
  final int rows;
  final int length;

  /** The first rank that is wanted of each row, and how many are. */
  final int first;

  final int wanted;
  final int indexBits;
  final boolean byNetwork;

  // In each frame, the source is followed by the target and then by any parameters.
  final Loop encode;
  final Loop decode;

  /** To ints. The parameters are the least and greatest item to heed, a shift and a mask. */
  final Loop digit;

  /** The parameter is a strip of positions. */
  final Loop move;

  /** Puts the lesser of two items in the source, and the greater in the target. */
  final Loop exchange;

  final Blocks blocks;

  SortJob(Kernel.Call call, Loops loops) {
    Shape result = call.results().getFirst().shape();
    this.type = call.operands().getFirst().type();
    this.wantsIndices = call.routine().name() == Routine.Name.ARGSORT;
    this.rows = (int) result.extent(0);
    this.length = (int) (call.operands().getFirst().shape().size() / rows);
    boolean wide = type.bits() == Long.SIZE;
    this.byNetwork =
        rows >= MIN_NETWORK_ROWS
            && !(wantsIndices && wide)
            && length <= (wantsIndices || wide ? MAX_NETWORK / 4 : MAX_NETWORK);
    this.itemType =
        wantsIndices || wide || (length <= SmallSort.MAX_COUNT && !byNetwork)
            ? ScalarType.I64
            : ScalarType.I32;
    this.first = call.routine().attributes().getFirst().intValue();
    this.wanted = (int) result.extent(1);
    this.indexBits = wantsIndices ? SmallSort.bits(length - 1) : 0;
    this.encode = loop(loops, type, 0, x -> SortKeys.of(x.get(0)).to(itemType));
    this.decode =
        loop(
            loops,
            itemType,
            1,
            x -> wantsIndices ? x.get(0).and(x.get(1)) : SortKeys.valueOf(x.get(0), type));
    this.digit =
        loop(
            loops,
            itemType,
            4,
            x ->
                x.get(0)
                    .max(x.get(1))
                    .min(x.get(2))
                    .minus(x.get(1))
                    .apply(Primitive.USHR, x.get(3))
                    .and(x.get(4))
                    .to(ScalarType.I32));
    List<Address> pair = List.of(Address.stream(0), Address.stream(1));
    this.exchange =
        loops.get(
            Formula.of(
                List.of(itemType, itemType),
                x -> List.of(x.get(0).min(x.get(1)), x.get(0).max(x.get(1)))),
            pair,
            pair);
    this.blocks = loops.blocks(itemType);
    this.move =
        loops.get(
            Formula.of(List.of(itemType, ScalarType.I32), x -> x),
            List.of(Address.stream(0), Address.stream(2)),
            List.of(Address.stream(1)),
            new Storing.Scattered(0));
  }

  private static Loop loop(
      Loops loops, ScalarType source, int parameters, Function<List<Expr>, Expr> body) {
    List<ScalarType> types = new ArrayList<>(List.of(source));
    List<Address> addresses = new ArrayList<>(List.of(Address.stream(0)));
    for (int i = 0; i < parameters; i++) {
      types.add(ScalarType.I64);
      addresses.add(new Address(2, i, true));
    }
    return loops.get(
        Formula.of(
            types, x -> List.of(body.apply(x.stream().map(each -> each.to(source)).toList()))),
        addresses,
        List.of(Address.stream(1)));
  }

  /** Bounds on the keys of the operand's type. */
  Range keyRange() {
    return itemType == ScalarType.I32 && type.isFloat() ? ScalarType.I32.range() : type.range();
  }

  /** How many bits keys must lose to leave room for an index, if they span this much. */
  int dropped(long low, long high) {
    return wantsIndices ? Math.max(0, SmallSort.bits(high - low) + indexBits - (Long.SIZE - 1)) : 0;
  }

  long item(long offset, int dropped, int index) {
    return offset >>> dropped << indexBits | index;
  }

  static long itemAt(Object items, int index) {
    return items instanceof int[] ints ? ints[index] : ((long[]) items)[index];
  }
}
