package dev.lockstep.cluster.spmd;

import dev.lockstep.box.Box;
import dev.lockstep.engine.Engine;
import dev.lockstep.graph.HeapStorage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One processing element. It has a memory of its own, and nothing else but an engine for its tasks.
 */
public final class Processor {
  /** Past so many blocks, only their sizes are checked against a box that is read. */
  private static final int MOST_CHECKED = 64;

  private final int number;
  private final Engine engine;

  /** By the variables' ids. No list is ever changed. */
  private final Map<Integer, List<Block>> memory;

  /** Plans for the work that it has done, which a loop will ask for again. */
  private final IdentityHashMap<Work, Work> prepared = new IdentityHashMap<>(2);

  private double operations;
  private long elements;

  public Processor(int number, Engine engine, Map<Integer, List<Block>> memory) {
    this.number = number;
    this.engine = engine;
    this.memory = new HashMap<>(memory);
  }

  public int number() {
    return number;
  }

  Engine engine() {
    return engine;
  }

  public Map<Integer, List<Block>> memory() {
    return Collections.unmodifiableMap(memory);
  }

  public List<Block> blocks(Variable variable) {
    return memory.getOrDefault(variable.id(), List.of());
  }

  public void set(Variable variable, List<Block> blocks) {
    if (blocks.isEmpty()) {
      memory.remove(variable.id());
    } else {
      memory.put(variable.id(), blocks);
    }
  }

  /** To the variable with this id. */
  void add(int variable, List<Block> blocks) {
    memory.merge(
        variable, blocks, (old, more) -> Stream.concat(old.stream(), more.stream()).toList());
  }

  /** Takes the place of every block that it overlaps. */
  public void replace(Variable variable, Block block) {
    List<Block> all = new ArrayList<>(blocks(variable));
    all.removeIf(old -> old.box().overlaps(block.box()));
    all.add(block);
    set(variable, all);
  }

  /** From one block if that holds the box, and otherwise put together from those that it has. */
  public Block read(Variable variable, Box box) {
    List<Block> sources = new ArrayList<>();
    for (Block block : blocks(variable)) {
      if (block.box().contains(box)) {
        return block.part(box);
      }
      if (block.box().overlaps(box)) {
        sources.add(block);
      }
    }
    if (!cover(sources, box)) {
      throw new IllegalStateException(
          "processor %d was never sent %s of %s".formatted(number, box, variable));
    }
    Object array = variable.type().newArray(HeapStorage.length(box.shape()));
    sources.forEach(block -> block.copyTo(box, array));
    return new Block(box, array);
  }

  private static boolean cover(List<Block> blocks, Box box) {
    if (blocks.size() > MOST_CHECKED) {
      return blocks.stream().mapToLong(block -> block.box().intersection(box).size()).sum()
          >= box.size();
    }
    List<Box> missing = List.of(box);
    for (Block block : blocks) {
      List<Box> rest = new ArrayList<>();
      missing.forEach(each -> rest.addAll(each.without(block.box())));
      missing = rest;
    }
    return missing.isEmpty();
  }

  public Block whole(Variable variable) {
    return read(variable, Box.whole(variable.shape()));
  }

  /** Remembers its own form of some work, if that will come again. */
  public void run(Work work, boolean repeats) {
    (repeats ? prepared.computeIfAbsent(work, _ -> work.at(this)) : work).run(this);
  }

  public void count(Load load) {
    operations += load.operations();
    elements += load.elements();
  }

  /** What it has done since it was last asked. */
  public Load takeLoad() {
    Load load = new Load(operations, elements);
    operations = 0;
    elements = 0;
    return load;
  }
}
