package dev.lockstep.cpu;

import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loop;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.cpu.loop.Storing;
import dev.lockstep.cpu.routine.PerMember;
import dev.lockstep.engine.Settings;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Kernel;
import java.util.List;
import java.util.Objects;

/** Packs each tile in cache, learns from the tile before where it goes, and copies it there. */
final class PackProcedure implements Procedure {
  private static final int TILE = 1 << 15;

  private final Buffer result;
  private final long size;
  private final Strips strips;
  private final Loop loop;

  PackProcedure(Kernel.Pack kernel, Loops loops) {
    this.result = kernel.results().getFirst();
    this.size = kernel.body().shape().size();
    this.strips = new Strips(kernel.body(), loops);
    this.loop =
        loops.get(
            kernel.body().formula(),
            strips.sources.addresses(0),
            List.of(Address.stream(strips.slots())),
            Storing.PACKED);
  }

  private record Member(Strips.Cursor cursor, Object packed) {}

  @Override
  public void run(Run run) {
    Object target = run.array(result);
    int capacity = (int) result.shape().size();
    int tile = (int) Math.min(size, TILE);
    long tiles = Math.ceilDiv(size, tile);
    PerMember<Member> members =
        new PerMember<>(member ->
            new Member(
                strips.new Cursor(loop, run.memory(member), strips.length),
                Pool.take(result.type(), tile)));
    run.relay.run(
        Settings.threads(),
        tiles,
        (member, index) -> {
          run.checkCancelled();
          Member own = members.get(member);
          int count = pack(own, index * tile, Math.min(size, (index + 1) * tile));
          int at = run.relay.await(index) instanceof Integer before ? before : 0;
          int fits = Math.min(count, capacity - at);
          run.relay.pass(index, at + fits);
          System.arraycopy(own.packed(), 0, target, at, fits);
        });
    members.forEach(member -> {
      member.cursor().release();
      Pool.give(member.packed());
    });
    int filled = (Integer) Objects.requireNonNull(run.relay.await(tiles));
    Object zeros = result.type().newArray(Math.min(capacity - filled, Bank.STRIP));
    for (long at = filled; at < capacity; at += Bank.STRIP) {
      System.arraycopy(zeros, 0, target, (int) at, (int) Math.min(capacity - at, Bank.STRIP));
    }
  }

  private int pack(Member member, long from, long to) {
    Frame frame = member.cursor().frame;
    int kept = 0;
    for (long at = from; at < to; ) {
      int count = member.cursor().next(at, to);
      frame.set(strips.slots(), member.packed(), kept);
      loop.run(frame, count);
      kept += frame.packed();
      at += count;
    }
    return kept;
  }

  @Override
  public List<String> notes() {
    return List.of(loop.status(size) + strips.sources.remark());
  }
}
