package dev.lockstep.cluster.spmd;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One step of the program that every processor runs. */
public sealed interface Instruction {
  /** Those that it reads or writes. */
  List<Variable> variables();

  /** None, for a loop. */
  List<Phase> phases();

  record Call(String name, Work work, List<Variable> variables) implements Instruction {
    @Override
    public List<Phase> phases() {
      return List.of(work);
    }
  }

  /**
   * Danelutto's Table 1, and a few more.
   *
   * @param variables the first is the one that moves
   * @param isLoading whether it only brings an input from the root, or an output back
   */
  record Collective(
      Kind kind, String algorithm, List<Phase> phases, List<Variable> variables, boolean isLoading)
      implements Instruction {}

  /** Nothing later uses them. */
  record Free(List<Variable> variables) implements Instruction {
    @Override
    public List<Phase> phases() {
      return List.of(
          Work.of(
              Load.NONE, processor -> variables.forEach(each -> processor.set(each, List.of()))));
    }
  }

  /** Gives each variable the blocks of another, all at once. */
  record Assign(List<Variable> targets, List<Variable> sources) implements Instruction {
    @Override
    public List<Variable> variables() {
      return Stream.concat(targets.stream(), sources.stream()).toList();
    }

    @Override
    public List<Phase> phases() {
      return List.of(
          Work.of(
              Load.NONE,
              processor -> {
                List<List<Block>> blocks = sources.stream().map(processor::blocks).toList();
                for (int i = 0; i < blocks.size(); i++) {
                  processor.set(targets.get(i), blocks.get(i));
                }
              }));
    }
  }

  /**
   * Repeats its body, which ends by assigning the next state. Every processor has the three
   * scalars.
   *
   * @param stride how many turns of the user's loop the body takes
   * @param leftOverFrom if not 0, it takes only the turns that a loop of that stride left
   */
  record Loop(
      Variable limit,
      Variable done,
      Variable progress,
      boolean hasCondition,
      int stride,
      int leftOverFrom,
      List<Instruction> body)
      implements Instruction {
    @Override
    public List<Variable> variables() {
      return Stream.concat(
              Stream.of(limit, done, progress),
              body.stream().flatMap(each -> each.variables().stream()))
          .distinct()
          .toList();
    }

    @Override
    public List<Phase> phases() {
      return List.of();
    }

    /** How often the body runs at most. */
    public long repeats(long turns) {
      return leftOverFrom > 0 ? turns % leftOverFrom : turns / stride;
    }
  }

  enum Kind {
    BROADCAST,
    SCATTER,
    MULTICAST,
    STENCIL_GATHER,
    GATHER,
    GATHER_BROADCAST,
    GATHER_SCATTER,
    REDUCE,
    REDUCE_BROADCAST,
    PREFIX,
    ALL_TO_ALL,
    /** The shifts and combines of a window's schedule, or of Cannon's product. */
    SHIFT,
    /** Tells owners which of their elements are wanted. */
    REQUEST,
    GET,
    COMPILED_GET,
    COMPILED_GATHER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
