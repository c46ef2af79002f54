package dev.lockstep.cpu;

import dev.lockstep.cpu.Source.Access;
import dev.lockstep.cpu.loop.Address;
import dev.lockstep.cpu.loop.Bank;
import dev.lockstep.cpu.loop.Frame;
import dev.lockstep.cpu.loop.Loops;
import dev.lockstep.plan.Buffer;
import dev.lockstep.plan.Layout;
import dev.lockstep.plan.Operand;
import dev.lockstep.scalar.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Decides how each operand of a body is read, and which of them share a slot. */
final class Sources {
  /** Greater distances are not built into loops, since they tend to follow from the shapes. */
  private static final int MAX_SHIFT = 32;

  /** Each takes several loads, so with more of them a loop would compile slowly. */
  private static final int MAX_STRIDED = 8;

  private final List<Source> list = new ArrayList<>();
  private final Address[] addresses;
  private int gathered;

  /**
   * Plans the reads of a template.
   *
   * @param boundary strips never cross a multiple of this
   * @param inOrder whether each strip follows the last; otherwise the template works down columns
   */
  Sources(List<Operand> operands, long boundary, boolean inOrder, Loops loops) {
    this.addresses = new Address[operands.size()];
    List<Operand> firsts = new ArrayList<>();
    boolean steps = operands.stream().filter(Sources::hasSmallSteps).count() <= MAX_STRIDED;
    Integer[] byStart = new Integer[operands.size()];
    Arrays.setAll(byStart, i -> i);
    Arrays.sort(byStart, Comparator.comparingLong(i -> operands.get(i).layout().start()));
    for (int index : byStart) {
      Operand operand = operands.get(index);
      int slot = 0;
      while (slot < list.size() && !follows(operand, firsts.get(slot), list.get(slot))) {
        slot++;
      }
      if (slot == list.size()) {
        Walk walk = new Walk(operand.layout(), loops.blocks(operand.type()));
        int panel = inOrder ? operand.panel() : 0;
        firsts.add(operand);
        list.add(
            new Source(
                operand.buffer(),
                operand.type(),
                walk,
                access(operand, walk, boundary, panel, steps),
                new ArrayList<>(),
                panel,
                !inOrder));
      }
      Source source = list.get(slot);
      int shift = (int) (operand.layout().start() - firsts.get(slot).layout().start());
      // A view can make two operands the same.
      if (!source.shifts().contains(shift)) {
        source.shifts().add(shift);
      }
      int distance =
          source.access() == Access.GATHERED ? source.shifts().indexOf(shift) * Bank.PITCH : shift;
      addresses[index] =
          new Address(
              slot,
              distance,
              source.access() == Access.UNIFORM,
              arrayOf(slot),
              source.access() == Access.DIRECT ? (int) source.walk().step : 1);
      gathered += source.access() == Access.GATHERED || source.access() == Access.EITHER ? 1 : 0;
    }
  }

  /** Rows of one buffer that are read where they lie need only one register for its array. */
  private int arrayOf(int slot) {
    Source own = list.get(slot);
    if (own.counts()) {
      return Address.NO_ARRAY;
    }
    return IntStream.range(0, own.access() == Access.DIRECT ? slot : 0)
        .filter(other ->
            list.get(other).access() == Access.DIRECT
                && Objects.equals(list.get(other).buffer(), own.buffer()))
        .findFirst()
        .orElse(slot);
  }

  private static boolean hasSmallSteps(Operand operand) {
    Layout rows = operand.layout().merged();
    long step = rows.stride(rows.shape().rank() - 1);
    return operand.buffer() != null && (step == -1 || (step > 1 && step <= Address.MAX_STEP));
  }

  private static Access access(
      Operand operand, Walk walk, long boundary, int panel, boolean steps) {
    boolean inOneRow = walk.row % boundary == 0;
    if (walk.step == 0 && inOneRow) {
      return Access.UNIFORM;
    }
    if (operand.buffer() != null && walk.step == 1) {
      return inOneRow ? Access.DIRECT : Access.EITHER;
    }
    // A loop counts for itself, as far as its ints go.
    if (walk.step == 1 && inOneRow && ScalarType.I32.range().contains(operand.layout().offsets())) {
      return Access.DIRECT;
    }
    if (steps && inOneRow && hasSmallSteps(operand)) {
      return Access.DIRECT;
    }
    return panel > 0 ? Access.EITHER : Access.GATHERED;
  }

  private static boolean follows(Operand operand, Operand first, Source source) {
    long shift = operand.layout().start() - first.layout().start();
    return source.buffer() != null
        && source.access() != Access.EITHER
        && shift <= MAX_SHIFT
        && operand.equals(first.with(first.layout().movedBy(shift)));
  }

  /** One for each slot. */
  List<Source> list() {
    return list;
  }

  /** The operands' addresses if the sources' slots start at {@code firstSlot}. */
  List<Address> addresses(int firstSlot) {
    List<Address> moved = new ArrayList<>();
    for (Address address : addresses) {
      moved.add(address.movedBy(firstSlot));
    }
    return moved;
  }

  /** How many operands may pass through scratch. */
  int gathered() {
    return gathered;
  }

  String remark() {
    return gathered == 0
        ? ""
        : "; " + gathered + " of " + addresses.length + " operands gathered first";
  }

  /** Sets the slots of the sources that are one stored value. */
  void setConstants(Frame frame, int firstSlot, Memory memory) {
    for (int slot = 0; slot < list.size(); slot++) {
      Buffer buffer = list.get(slot).buffer();
      Layout layout = list.get(slot).walk().layout;
      if (buffer != null && layout.isConstant()) {
        memory.point(frame, firstSlot + slot, buffer, layout.start());
      }
    }
  }

  Reader[] newReaders(Memory memory, int capacity) {
    Reader[] readers = new Reader[list.size()];
    for (int slot = 0; slot < readers.length; slot++) {
      readers[slot] = new Reader(list.get(slot), memory, capacity);
    }
    return readers;
  }
}
