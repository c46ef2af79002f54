package dev.lockstep.cluster.spmd;

import java.io.Serializable;
import java.util.List;

/**
 * A message on its way.
 *
 * @param variable an id
 */
public record Parcel(int from, int to, int variable, int elementBytes, Block block)
    implements Serializable {
  public static Parcel of(Processor from, int to, Variable variable, Block block) {
    return new Parcel(from.number(), to, variable.id(), variable.type().bytes(), block);
  }

  public Transfer transfer() {
    long words = block.box().size();
    return new Transfer(from, to, words, words * elementBytes);
  }

  /** Those of one variable, in the order of the list. */
  public static List<Block> blocks(List<Parcel> parcels, Variable variable) {
    return parcels.stream()
        .filter(parcel -> parcel.variable() == variable.id())
        .map(Parcel::block)
        .toList();
  }
}
