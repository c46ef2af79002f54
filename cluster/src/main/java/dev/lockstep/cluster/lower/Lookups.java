package dev.lockstep.cluster.lower;

import dev.lockstep.box.Box;
import dev.lockstep.cluster.layout.Layout;
import dev.lockstep.cluster.spmd.Block;
import dev.lockstep.cluster.spmd.Instruction.Kind;
import dev.lockstep.cluster.spmd.Load;
import dev.lockstep.cluster.spmd.Parcel;
import dev.lockstep.cluster.spmd.Processor;
import dev.lockstep.cluster.spmd.Round;
import dev.lockstep.cluster.spmd.Variable;
import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import dev.lockstep.graph.Shape;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import dev.lockstep.scalar.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Saltz's ways to read an array at indices that are data, short of giving every processor all of
 * it. A plain get asks the owners each time. A compiled get asks only when its indices have
 * changed, and a compiled gather also asks for each element once.
 */
final class Lookups {
  private final Lowering lowering;
  private final Kind kind;
  private final Variable table;
  private final Variable indices;
  private final Variable result;

  // The schedule, which outlives any loop: a processor's last indices, where in the replies each
  // one's element is, the pieces that it asked, and what it has been asked for, by asker and piece.
  private final Variable asked;
  private final Variable slots;
  private final Variable sources;
  private final Variable requests;

  /** Whether a map is a bare lookup, in a table that is too large for everyone to have. */
  static boolean isRemote(Program program, Step step, Target target) {
    Formula formula = ((Node.Map) step.node()).formula();
    List<Term> terms = formula.terms();
    boolean isBare =
        terms.size() == 3
            && terms.getLast().op() instanceof Op.Lookup
            && terms.stream().limit(2).allMatch(term -> term.op() instanceof Op.Argument)
            && step.operands().size() == 2
            && program.step(step.operands().get(0)).node() instanceof Node.Table
            && program.step(step.operands().get(1)).type() == ScalarType.I32
            && program.step(step.operands().get(1)).shape().equals(step.shape());
    if (!isBare || step.shape().size() == 1) {
      return false;
    }
    long size =
        program.step(program.step(step.operands().get(0)).operands().getFirst()).shape().size();
    boolean isLarge = size * target.processors > 2 * step.shape().size() && target.processors > 1;
    return size > 1
        && (isLarge || target.isForced(Choice.LOOKUP))
        && !target.ask(Choice.LOOKUP, List.of("compiled-gather")).equals("replicate");
  }

  Lookups(Lowering lowering, Step step) {
    this.lowering = lowering;
    this.kind =
        Kind.valueOf(
            lowering
                .target
                .ask(Choice.LOOKUP, List.of())
                .toUpperCase(Locale.ROOT)
                .replace('-', '_'));
    int source = lowering.program.step(step.operands().get(0)).operands().getFirst();
    // A flattened grid stays in its blocks.
    while (lowering.program.step(source).node() instanceof Node.Reshape
        && !lowering.isStored(source)) {
      source = lowering.program.step(source).operands().getFirst();
    }
    Variable stored = lowering.variable(source);
    this.table =
        stored.layout().isInPieces()
            ? stored
            : lowering.movement.moved(stored, lowering.target.blocksOf(stored.shape()));
    this.indices =
        lowering.variable(step.operands().get(1), lowering.target.blocksOf(step.shape()));
    this.result = lowering.out.variable(step.type(), indices.layout());
    List<Variable> schedule =
        lowering
            .out
            .outermost()
            .variables(Collections.nCopies(4, ScalarType.I32), Layout.atRoot(Shape.SCALAR));
    this.asked = schedule.get(0);
    this.slots = schedule.get(1);
    this.sources = schedule.get(2);
    this.requests = schedule.get(3);
  }

  Variable result() {
    double each = (double) indices.shape().size() / lowering.target.processors;
    double distinct =
        kind == Kind.COMPILED_GATHER ? Math.min(each, (double) table.shape().size()) : each;
    List<Variable> all = List.of(table, indices, result, asked, slots, sources, requests);
    Round request = new Round.Routed(this::ask, this::note, distinct, Integer.BYTES, Load.NONE);
    Round reply =
        new Round.Routed(this::answer, this::place, distinct, table.type().bytes(), Load.NONE);
    if (kind == Kind.GET) {
      lowering.out.collective(kind, "routed", List.of(request, reply), all, false);
    } else {
      lowering.out.collective(Kind.REQUEST, "routed", List.of(request), all, false);
      lowering.out.collective(kind, "routed", List.of(reply), all, false);
    }
    return result;
  }

  private static List<Block> holding(int[] values) {
    return List.of(new Block(Box.whole(Shape.of(values.length)), values));
  }

  private static int[] held(Processor processor, Variable variable) {
    return processor.blocks(variable).isEmpty()
        ? new int[0]
        : (int[]) processor.blocks(variable).getFirst().elements();
  }

  /** A list of so many, marked with two numbers. */
  private static Box marked(int first, int second, int length) {
    return Box.whole(Shape.of(0, 0, length))
        .with(0, first, first + 1L)
        .with(1, second, second + 1L);
  }

  private List<Parcel> ask(Processor processor) {
    int[] positions =
        (int[])
            Block.joined(
                ScalarType.I32,
                indices.layout().boxesOf(processor.number()).stream()
                    .map(box -> processor.read(indices, box))
                    .toList());
    if (kind != Kind.GET && Arrays.equals(positions, held(processor, asked))) {
      return List.of();
    }
    Map<Integer, int[]> byPiece = Addresses.byPiece(table.layout(), positions);
    int[] pieces = byPiece.keySet().stream().mapToInt(piece -> piece).toArray();
    // An empty list withdraws an old request.
    Arrays.stream(kind == Kind.GET ? new int[0] : held(processor, sources))
        .forEach(piece -> byPiece.putIfAbsent(piece, new int[0]));
    int[] places = new int[positions.length];
    int filled = 0;
    List<Parcel> parcels = new ArrayList<>();
    for (Map.Entry<Integer, int[]> each : byPiece.entrySet()) {
      int[] local = Addresses.within(table.layout(), each.getKey(), positions, each.getValue());
      int[] wanted =
          kind == Kind.COMPILED_GATHER ? Arrays.stream(local).sorted().distinct().toArray() : local;
      for (int i = 0; i < local.length; i++) {
        places[each.getValue()[i]] =
            filled + (kind == Kind.COMPILED_GATHER ? Arrays.binarySearch(wanted, local[i]) : i);
      }
      filled += wanted.length;
      parcels.add(
          Parcel.of(
              processor,
              table.layout().pieces().get(each.getKey()).processor(),
              requests,
              new Block(marked(processor.number(), each.getKey(), wanted.length), wanted)));
    }
    processor.set(asked, holding(positions));
    processor.set(slots, holding(places));
    processor.set(sources, holding(pieces));
    return List.copyOf(parcels);
  }

  private void note(Processor processor, List<Parcel> inbox) {
    Set<Long> askers =
        inbox.stream().map(parcel -> (long) parcel.from()).collect(Collectors.toSet());
    Stream<Block> standing =
        processor.blocks(requests).stream()
            .filter(block -> kind != Kind.GET && !askers.contains(block.box().start(0)));
    processor.set(
        requests,
        Stream.concat(standing, inbox.stream().map(Parcel::block))
            .filter(block -> !block.box().isEmpty())
            .toList());
  }

  private List<Parcel> answer(Processor processor) {
    List<Parcel> parcels = new ArrayList<>();
    Map<Long, Object> pieces = new HashMap<>();
    for (Block request : processor.blocks(requests)) {
      Object own =
          pieces.computeIfAbsent(
              request.box().start(1),
              piece ->
                  processor
                      .read(table, table.layout().pieces().get(piece.intValue()).box())
                      .elements());
      parcels.add(
          Parcel.of(
              processor,
              (int) request.box().start(0),
              table,
              new Block(request.box(), Block.picked(own, (int[]) request.elements()))));
    }
    return parcels;
  }

  /** An index outside the table gets any value, as the formula allows. */
  private void place(Processor processor, List<Parcel> inbox) {
    List<Block> replies =
        inbox.stream()
            .map(Parcel::block)
            .sorted(Comparator.comparingLong(block -> block.box().start(1)))
            .toList();
    Object all = replies.isEmpty() ? table.type().newArray(1) : Block.joined(table.type(), replies);
    int[] places = held(processor, slots);
    int at = 0;
    for (Box box : result.layout().boxesOf(processor.number())) {
      processor.replace(
          result,
          new Block(box, Block.picked(all, Arrays.copyOfRange(places, at, at + (int) box.size()))));
      at += (int) box.size();
    }
  }
}
