package dev.lockstep.gpu.run;

import dev.lockstep.gpu.code.Hazard;
import dev.lockstep.gpu.code.Launch;
import dev.lockstep.graph.Shape;
import dev.lockstep.graph.Storage;
import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Callee;
import dev.lockstep.scalar.Op;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fault record of one evaluation, and the exception for what kernels leave in it. */
final class Faults implements AutoCloseable {
  private static final Buffer RECORD = new Buffer(-1, ScalarType.I64, Shape.of(Hazard.WORDS));
  private static final long NOTHING = -1;
  private static final int PARTS = Long.SIZE / Hazard.PART_BITS;

  /** A launch, and the functions and tables that its hazards name. */
  private record Ticket(List<Hazard> hazards, Map<Buffer, Storage> references) {}

  private final Pool pool;

  /** Records in which nothing was reported, for later evaluations. */
  private final Queue<Block> clean;

  private final List<Ticket> tickets = new ArrayList<>();
  private @Nullable Block record;

  Faults(Pool pool, Queue<Block> clean) {
    this.pool = pool;
    this.clean = clean;
  }

  long handle() {
    if (record == null) {
      record = clean.poll();
    }
    if (record == null) {
      record = pool.allocate(RECORD);
      pool.device.upload(
          record.handle, 0, (int) RECORD.bytes(), bytes -> bytes.fill((byte) NOTHING));
    }
    return record.handle;
  }

  long ticketFor(Launch launch, Frame frame) {
    Map<Buffer, Storage> references = new HashMap<>();
    for (Hazard hazard : launch.hazards()) {
      if (hazard instanceof Hazard.Call call) {
        Stream.concat(
                Stream.of(call.function()),
                call.arguments().stream().map(Hazard.Argument::table).filter(Objects::nonNull))
            .forEach(
                buffer -> references.computeIfAbsent(buffer, _ -> held(frame.storage(buffer))));
      }
    }
    tickets.add(new Ticket(launch.hazards(), references));
    return tickets.size() - 1L;
  }

  private static Storage held(Storage storage) {
    return storage instanceof Block block ? block.held() : storage;
  }

  /** Waits, if any launch since the last time could have failed. */
  void throwIfAny() {
    if (tickets.isEmpty() || record == null) {
      return;
    }
    long[] words = (long[]) record.onHeap(RECORD.type(), RECORD.shape());
    if (words[Hazard.TICKET] != NOTHING) {
      Ticket ticket = tickets.get((int) words[Hazard.TICKET]);
      throw words[Hazard.CHECKS] != NOTHING ? failedCheck(ticket, words) : replayed(ticket, words);
    }
    dropTickets();
  }

  private static RuntimeException failedCheck(Ticket ticket, long[] words) {
    long key = words[Hazard.CHECKS] >>> Hazard.PART_BITS;
    Op.Check check =
        ((Hazard.Check) ticket.hazards().get((int) (key % (1 << Hazard.HAZARD_BITS)))).check();
    long[] details = new long[2];
    for (int part = 0; part < 2 * PARTS; part++) {
      details[part / PARTS] |=
          (long) (char) words[Hazard.CHECKS + part] << (part % PARTS * Hazard.PART_BITS);
    }
    return check
        .problem()
        .at(
            String.format(Locale.ROOT, check.message(), details[0], details[1]),
            (key >>> Hazard.HAZARD_BITS) - 1);
  }

  /** Calls the lambda, which throws as a rule. */
  private static RuntimeException replayed(Ticket ticket, long[] words) {
    Hazard.Call call = (Hazard.Call) ticket.hazards().get((int) words[Hazard.CALL]);
    Function<Buffer, Object> onHost =
        buffer ->
            Objects.requireNonNull(ticket.references().get(buffer))
                .onHeap(buffer.type(), buffer.shape());
    Object[] arguments = new Object[call.arguments().size()];
    for (int i = 0; i < arguments.length; i++) {
      Hazard.Argument argument = call.arguments().get(i);
      arguments[i] =
          argument.table() != null
              ? onHost.apply(argument.table())
              : boxed(argument.type(), words[Hazard.CALL + 1 + i]);
    }
    ((Callee) onHost.apply(call.function())).call(call.result(), arguments);
    return new UnsupportedOperationException(
        "a GPU cannot catch an exception, as a lambda does for the arguments "
            + Arrays.deepToString(arguments).replaceFirst("(?<=.{200}).+", "..."));
  }

  private static Object boxed(ScalarType type, long bits) {
    return switch (type) {
      case BOOL -> bits != 0;
      case I8, U8 -> (byte) bits;
      case I16, U16 -> (short) bits;
      case I32 -> (int) bits;
      case I64, REFERENCE -> bits;
      case F32 -> Float.intBitsToFloat((int) bits);
      case F64 -> Double.longBitsToDouble(bits);
    };
  }

  private void dropTickets() {
    for (Ticket ticket : tickets) {
      for (Storage storage : ticket.references().values()) {
        if (storage instanceof Block block) {
          block.release();
        }
      }
    }
    tickets.clear();
  }

  @Override
  public void close() {
    if (record != null && tickets.isEmpty()) {
      clean.add(record);
    } else if (record != null) {
      record.release();
    }
    dropTickets();
  }
}
