package dev.lockstep.cluster.layout;

import dev.lockstep.box.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The boxes of one array that each processor needs. */
public final class Needs {
  /** Up to the last processor that needs any. */
  private final List<List<Box>> boxes = new ArrayList<>();

  /** Each processor's own. */
  public static Needs of(Layout layout, int processors) {
    return of(layout, processors, box -> box);
  }

  /** A box for each that a processor owns. */
  public static Needs of(Layout layout, int processors, UnaryOperator<Box> needed) {
    Needs needs = new Needs();
    if (layout.isEverywhere()) {
      needs.boxes.addAll(
          Collections.nCopies(processors, List.of(needed.apply(Box.whole(layout.shape())))));
    } else {
      layout.pieces().forEach(piece -> needs.add(piece.processor(), needed.apply(piece.box())));
    }
    return needs;
  }

  /** No processor from this one on needs anything. */
  public int end() {
    return boxes.size();
  }

  public List<Box> at(int processor) {
    return processor < end() ? boxes.get(processor) : List.of();
  }

  public void add(int processor, Box box) {
    while (end() <= processor) {
      boxes.add(List.of());
    }
    boxes.set(processor, box.addedTo(at(processor)));
  }

  public void addAll(Needs other) {
    for (int processor = 0; processor < other.end(); processor++) {
      for (Box box : other.at(processor)) {
        add(processor, box);
      }
    }
  }

  public long sizeAt(int processor) {
    long size = 0;
    for (Box box : at(processor)) {
      size += box.size();
    }
    return size;
  }

  public void addSizesTo(long[] sizes) {
    for (int processor = 0; processor < end(); processor++) {
      sizes[processor] += sizeAt(processor);
    }
  }

  /** Over all the processors, counting an element for each that needs it. */
  public double total() {
    return IntStream.range(0, end()).mapToDouble(this::sizeAt).sum();
  }

  public int mostBoxes() {
    return boxes.stream().mapToInt(List::size).max().orElse(0);
  }
}
