package dev.lockstep.cpu.routine;

import dev.lockstep.graph.HeapStorage;
import java.util.Arrays;

/** Union-find on the numbers from 1, in which the least member stands for each set. */
final class DisjointSets {
  private int[] parents;
  private int size;

  DisjointSets(int capacity) {
    this.parents = new int[capacity + 1];
  }

  int size() {
    return size;
  }

  int add() {
    if (++size == parents.length) {
      parents = Arrays.copyOf(parents, (int) Math.min(2L * size, HeapStorage.MAX_LENGTH));
    }
    parents[size] = size;
    return size;
  }

  /** Takes in another's members, numbered on from its own. There must be room. */
  void addAll(DisjointSets other) {
    for (int member = 1; member <= other.size; member++) {
      parents[size + member] = size + other.parents[member];
    }
    size += other.size;
  }

  void unite(int a, int b) {
    int first = find(a);
    int second = find(b);
    parents[Math.max(first, second)] = Math.min(first, second);
  }

  private int find(int member) {
    int at = member;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** For each member, its set's number in order of least members. The sets are then used up. */
  int[] numbers() {
    int sets = 0;
    for (int member = 1; member <= size; member++) {
      // A parent is lower, and so holds its number already.
      int parent = parents[member];
      parents[member] = parent == member ? ++sets : parents[parent];
    }
    return parents;
  }
}
