package dev.lockstep.cluster.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.stream.IntStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.util.function.UnaryOperator;
/** The boxes of one array that each processor needs. Boxes that nearly fill their hull become that. */
public final class Needs {
  private final List<List<Box>> boxes;

  public Needs(int processors) {
    this.boxes = new ArrayList<>(Collections.nCopies(processors, List.of()));
  }

  /** Each processor's own. */
  public static Needs of(Layout layout, int processors) {
    return of(layout, processors, box -> box);
  }

  /** A box for each that a processor owns. */
  public static Needs of(Layout layout, int processors, UnaryOperator<Box> needed) {
    Needs needs = new Needs(processors);
    if (layout.isEverywhere()) {
      Collections.fill(needs.boxes, List.of(needed.apply(Box.whole(layout.shape()))));
    } else {
      layout.pieces().forEach(piece -> needs.add(piece.processor(), needed.apply(piece.box())));
    }
    return needs;
  }

  public int processors() {
    return boxes.size();
  }

  public List<Box> at(int processor) {
    return boxes.get(processor);
  }

  public void add(int processor, Box box) {
    List<Box> own = boxes.get(processor);
    if (box.isEmpty() || holder(processor, box) != null) {
      return;
    }
    if (own.isEmpty()) {
      boxes.set(processor, List.of(box));
      return;
    }
    List<Box> apart = new ArrayList<>(own);
    Box grown = box;
    for (int i = 0; i < apart.size(); i++) {
      Box hull = grown.hull(apart.get(i));
      if (hull.size() <= grown.size() + apart.get(i).size()) {
        grown = hull;
        apart.remove(i);
        i = -1;
      }
    }
    apart.add(grown);
    boxes.set(processor, apart);
  }

  public void addAll(Needs other) {
    for (int processor = 0; processor < processors(); processor++) {
      for (Box box : other.at(processor)) {
        add(processor, box);
      }
    }
  }

  /** The processor's box that contains this one, if any. */
  public @Nullable Box holder(int processor, Box box) {
    for (Box own : boxes.get(processor)) {
      if (own.contains(box)) {
        return own;
      }
    }
    return null;
  }

  public long sizeAt(int processor) {
    long size = 0;
    for (Box box : boxes.get(processor)) {
      size += box.size();
    }
    return size;
  }

  /** Over all the processors, counting an element for each that needs it. */
  public double total() {
    return IntStream.range(0, processors()).mapToDouble(this::sizeAt).sum();
  }

  public int mostBoxes() {
    return boxes.stream().mapToInt(List::size).max().orElse(0);
  }
}
