package dev.lockstep.cpu.loop;

import dev.lockstep.cpu.loop.LoopEmitter.Turn;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.BitSet;
import java.util.List;

/**
 * Writes the loop of a segment that folds: element {@code i} of the strip updates lane {@code i %
 * lanes} of a state, which stays in registers. The strip is a whole number of rounds.
 *
 * <p>If the state of all lanes would not fit the registers, the loop passes over the strip several
 * times. It does so a short block at a time, so that memory is still read in order.
 */
final class FoldEmitter {
  private static final int STATE_REGISTERS = 8;
  private static final int MAX_OPERATIONS = 48;
  private static final int BLOCK = 256;

  private static final int SCAN_ROUNDS = 16;

  private final CodeBuilder code;
  private final Segment segment;
  private final Slots slots;
  private final Turn turn;
  private final int lanes;
  private final List<Integer> state;

  /** How many vectors of lanes one pass carries. */
  private final int sets;

  /** The local variable with the index of the last round. */
  private final int lastRound;

  FoldEmitter(CodeBuilder code, Segment segment, Slots slots, Turn turn) {
    this.code = code;
    this.segment = segment;
    this.slots = slots;
    this.turn = turn;
    this.lanes = segment.foldLanes();
    this.state = segment.stateTerms();
    int room =
        Math.min(
            STATE_REGISTERS / state.size(), MAX_OPERATIONS / Math.max(1, segment.formula().cost()));
    int fitting = Math.clamp(room, 1, lanes / turn.lanes());
    this.sets = segment.isSequential() ? fitting : Integer.highestOneBit(fitting);
    this.lastRound = code.allocateLocal(TypeKind.INT);
  }

  void emit() {
    int perPass = sets * turn.lanes();
    int blockEnd = code.allocateLocal(TypeKind.INT);
    int lane = code.allocateLocal(TypeKind.INT);
    code.iload(Slots.END).loadConstant(lanes).isub().istore(lastRound);
    if (turn.reach() > turn.lanes()) {
      // Loads that read ahead leave the last round to the scalar form.
      code.iinc(Slots.END, -lanes);
    }
    LoopEmitter.whileBelow(
        code,
        Slots.INDEX,
        () -> code.iload(Slots.END),
        () -> {
          code.iload(Slots.END);
          if (perPass < lanes) {
            code.iload(Slots.INDEX)
                .loadConstant(
                    Math.max(segment.isSequential() ? SCAN_ROUNDS : 1, Math.ceilDiv(BLOCK, lanes))
                        * lanes)
                .iadd();
            LoopEmitter.min(code);
          }
          code.istore(blockEnd).iconst_0().istore(lane);
          LoopEmitter.whileBelow(
              code,
              lane,
              () -> code.loadConstant(lanes - lanes % perPass),
              () -> {
                pass(sets, lane, blockEnd);
                code.iinc(lane, perPass);
              });
          if (lanes % perPass != 0) {
            pass(lanes % perPass / turn.lanes(), lane, blockEnd);
          }
          code.iload(blockEnd).istore(Slots.INDEX);
        });
    code.iload(Slots.INDEX).ireturn();
  }

  private void pass(int sets, int lane, int blockEnd) {
    Label never = code.newLabel();
    int[][] held = new int[sets][state.size()];
    for (int set = 0; set < sets; set++) {
      slots.seek(lane, set * turn.lanes());
      for (int part = 0; part < state.size(); part++) {
        turn.compute(state.get(part), never);
        held[set][part] = code.allocateLocal(turn.kind(state.get(part)));
      }
      hold(state, held[set]);
    }
    int element = code.allocateLocal(TypeKind.INT);
    int stride = code.allocateLocal(TypeKind.INT);
    code.aload(Slots.FRAME_LOCAL)
        .getfield(Slots.FRAME, "foldLanes", ConstantDescs.CD_int)
        .istore(stride);
    code.iload(Slots.INDEX).iload(lane).iadd().istore(element);
    BitSet skipped = segment.invariants();
    state.forEach(skipped::set);
    LoopEmitter.whileBelow(
        code,
        element,
        () -> code.iload(blockEnd),
        () -> {
          int at =
              segment.storing() instanceof Storing.Scanned scan && scan.backwards()
                  ? mirrored(element, lane)
                  : element;
          for (int set = 0; set < sets; set++) {
            slots.seek(at, set * turn.lanes());
            resume(held[set]);
            LoopEmitter.computeAllBut(skipped, segment, turn, never);
            for (int i = state.size(); i < segment.results().size(); i++) {
              turn.store(segment.resultTerms().get(i), segment.results().get(i));
            }
            hold(segment.resultTerms().subList(0, state.size()), held[set]);
          }
          if (segment.storing() instanceof Storing.Scanned) {
            code.iinc(element, lanes);
          } else {
            code.iload(element).iload(stride).iadd().istore(element);
          }
        });
    for (int set = 0; set < sets; set++) {
      slots.seek(lane, set * turn.lanes());
      resume(held[set]);
      for (int part = 0; part < state.size(); part++) {
        turn.store(state.get(part), segment.results().get(part));
      }
    }
  }

  /** A local variable with the same lane's index in the round that is as far from the end. */
  private int mirrored(int element, int lane) {
    int mirror = code.allocateLocal(TypeKind.INT);
    code.iload(lastRound)
        .iload(element)
        .isub()
        .iload(lane)
        .iadd()
        .iload(lane)
        .iadd()
        .istore(mirror);
    return mirror;
  }

  /** All are read before any is written, since one part may take another's old value. */
  private void hold(List<Integer> terms, int[] locals) {
    terms.forEach(turn::pushForKeeping);
    for (int part = locals.length - 1; part >= 0; part--) {
      code.storeLocal(turn.kind(terms.get(part)), locals[part]);
    }
  }

  private void resume(int[] locals) {
    for (int part = 0; part < locals.length; part++) {
      turn.rebind(state.get(part), locals[part]);
    }
  }
}
