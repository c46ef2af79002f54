package dev.lockstep.stream;

import java.util.List;

/** Computes some of a streamed program's steps, whole. */
sealed interface Pass permits MapPass, ReducePass, ScanPass, ScatterPass, LoopPass, WholePass {
  List<Integer> results();

  void run(Store store);

  String describe();
}
