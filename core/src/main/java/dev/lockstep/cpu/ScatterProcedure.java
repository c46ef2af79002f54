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
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * Computes indices and values by vectors, and applies them one by one. Blocks go to copies of the
 * target. A lone copy is shared out in stripes instead: each thread sees every element and keeps
 * those that it owns. Sorted indices need neither, since runs of them share no position. In each
 * case a position takes its values in order.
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
            && !kernel.isSorted()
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
    List<ScalarType> types = Lists.joined(own, kernel.body().formula().resultTypes());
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
        kernel.isSorted()
            ? (int) Math.ceilDiv(size, TILE)
            : hasOwners
                ? Integer.highestOneBit(Math.min(MAX_OWNERS, Settings.threads()))
                : kernel.blocks();
    Crew.run(
        Settings.threads(),
        parts,
        (member, part) -> {
          Share share = new Share(run.memory(member), new int[] {parts - 1, (int) part});
          long from = size / parts * part;
          long to = part == parts - 1 ? size : from + size / parts;
          if (kernel.isSorted()) {
            share.scatter(share.nextRun(from), share.nextRun(to), 0);
          } else if (hasOwners) {
            share.scatter(0, size, 0);
          } else {
            share.scatter(from, to, (int) (length / parts * part));
          }
        });
  }

  /** One thread's part of the work. */
  private final class Share {
    private final Memory memory;
    private final Strips.Cursor cursor;
    private final int[] indices = new int[strips.length];
    private final Object[] pair = {indices, result.type().newArray(strips.length)};

    Share(Memory memory, int[] owner) {
      this.memory = memory;
      this.cursor = strips.new Cursor(produce, memory, strips.length);
      cursor.frame.setAll(strips.slots(), pair, 0);
      cursor.frame.set(strips.slots() + 2, owner, 0);
    }

    /** Among sorted indices, the first element from this one on that starts a run of equal ones. */
    long nextRun(long element) {
      if (element == 0) {
        return 0;
      }
      int before = indexAt(element - 1);
      long low = element;
      for (long high = size; low < high; ) {
        long middle = (low + high) >>> 1;
        if (indexAt(middle) == before) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }

    private int indexAt(long element) {
      produce.run(cursor.frame, cursor.next(element, element + 1));
      return indices[0];
    }

    void scatter(long from, long to, int copy) {
      Frame applying = apply.newFrame(strips.length, memory.faults());
      applying.setAll(strips.slots(), pair, 0);
      applying.set(strips.slots() + 2, memory.array(result), copy);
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
  }

  @Override
  public List<String> notes() {
    return List.of(
        "indices and values: " + produce.status(size) + strips.sources.remark(),
        "applied as scalar code" + (hasOwners ? ", each thread to its own stripes" : ""));
  }
}
