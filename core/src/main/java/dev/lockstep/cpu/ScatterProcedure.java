package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.cpu.routine.PerMember;
import dev.lockstep.engine.Settings;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import dev.lockstep.scalar.Expr;
import dev.lockstep.scalar.Formula;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * Computes indices and values by vectors, and applies them one by one. Blocks go to copies of the
 * target. A lone copy is shared out in stripes instead: each thread sees every element and keeps
 * those that it owns. Either way a position takes its values in order.
 */
final class ScatterProcedure implements Procedure {
  private static final int TILE = 1 << 15;

  /** Every owner computes every index, so more of them would gain little. */
  private static final int MAX_OWNERS = 4;

  /** Owners take stripes in turn, so that they share the work wherever the indices fall. */
  private static final int STRIPE_BITS = 10;

  private final Kernel.Scatter kernel;
  private final Buffer result;
  private final long size;
  private final Template start;
  private final Strips strips;
  private final Loop produce;
  private final Loop apply;
  private final boolean hasOwners;

  ScatterProcedure(Kernel.Scatter kernel, Loops loops) {
    this.kernel = kernel;
    this.result = kernel.results().getFirst();
    this.size = kernel.body().shape().size();
    this.start = Template.of(kernel.start(), loops);
    this.strips = new Strips(kernel.body(), loops);
    // Which exception an operator throws first must not depend on the owners.
    this.hasOwners =
        kernel.blocks() == 1
            && !kernel.monoid().merge().canFail()
            && size >= 2 * TILE
            && result.shape().size() >= 2 * TILE;
    int own = strips.slots();
    List<Address> pair = List.of(Address.stream(own), Address.stream(own + 1));

    List<Address> arguments =
        new ArrayList<>(List.of(new Address(own + 2, 0, true), new Address(own + 2, 1, true)));
    arguments.addAll(strips.sources.addresses(0));
    this.produce =
        loops.get(
            traced(List.of(ScalarType.I32, ScalarType.I32), this::owned),
            arguments,
            pair,
            hasOwners ? Storing.PACKED : Storing.IN_PLACE);

    arguments = new ArrayList<>(List.of(Address.stream(own + 2), pair.get(0), pair.get(1)));
    arguments.addAll(strips.sources.addresses(0));
    this.apply =
        loops.get(
            traced(List.of(result.type(), ScalarType.I32, result.type()), this::combined),
            arguments,
            List.of(arguments.getFirst()),
            new Storing.Scattered(1));
  }

  /** A formula on some arguments of its own, and the body's results. */
  private Formula traced(List<ScalarType> own, BinaryOperator<List<Expr>> body) {
    List<ScalarType> types = new ArrayList<>(own);
    types.addAll(kernel.body().formula().resultTypes());
    return kernel
        .body()
        .feeding(
            Formula.of(
                types, x -> body.apply(x.subList(0, own.size()), x.subList(own.size(), x.size()))),
            own);
  }

  private List<Expr> owned(List<Expr> owner, List<Expr> body) {
    Expr index = body.getFirst();
    return hasOwners
        ? List.of(index, body.get(1), index.shr(STRIPE_BITS).and(owner.get(0)).eq(owner.get(1)))
        : body.subList(0, 2);
  }

  private List<Expr> combined(List<Expr> own, List<Expr> body) {
    return List.of(
        kernel
            .monoid()
            .steps()
            .any()
            .on(List.of(own.get(0), own.get(2)), body.subList(2, body.size()))
            .getFirst(),
        own.get(1));
  }

  @Override
  public void run(Run run) {
    int length = (int) result.shape().size();
    PerMember<Template.Runner> fillers =
        new PerMember<>(member -> start.newRunner(run.memory(member)));
    Crew.run(
        Settings.threads(),
        Math.ceilDiv(length, TILE),
        (member, tile) ->
            fillers.get(member).compute(tile * TILE, Math.min(length, (tile + 1) * TILE)));
    fillers.forEach(Template.Runner::release);
    int parts =
        hasOwners
            ? Integer.highestOneBit(Math.min(MAX_OWNERS, Settings.threads()))
            : kernel.blocks();
    Crew.run(
        Settings.threads(),
        parts,
        (member, part) -> {
          int[] owner = {parts - 1, (int) part};
          if (hasOwners) {
            scatter(run.memory(member), 0, size, owner, 0);
          } else {
            scatter(
                run.memory(member),
                size / parts * part,
                part == parts - 1 ? size : size / parts * (part + 1),
                owner,
                (int) (length / parts * part));
          }
        });
  }

  private void scatter(Memory memory, long from, long to, int[] owner, int copy) {
    Strips.Cursor cursor = strips.new Cursor(produce, memory, strips.length);
    Frame applying = apply.newFrame(strips.length, memory.faults());
    Object[] pair = {new int[strips.length], result.type().newArray(strips.length)};
    int own = strips.slots();
    cursor.frame.setAll(own, pair, 0);
    cursor.frame.set(own + 2, owner, 0);
    applying.setAll(own, pair, 0);
    applying.set(own + 2, memory.array(result), copy);
    strips.sources.setConstants(applying, 0, memory);
    for (long at = from; at < to; ) {
      memory.checkCancelled();
      int count = cursor.next(at, to);
      produce.run(cursor.frame, count);
      apply.run(applying, hasOwners ? cursor.frame.packed() : count);
      at += count;
    }
    cursor.release();
  }

  @Override
  public List<String> notes() {
    return List.of(
        "indices and values: " + produce.status(size) + strips.sources.remark(),
        "applied as scalar code" + (hasOwners ? ", each thread to its own stripes" : ""));
  }
}
