package dev.lockstep.cluster.spmd;

import dev.lockstep.box.Box;

/** A box that one processor is to send to another. */
public record Message(int from, int to, Variable variable, Box box) {
  public Transfer transfer() {
    return new Transfer(from, to, box.size(), box.size() * variable.type().bytes());
  }
}
