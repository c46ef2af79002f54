package dev.lockstep.engine;

import dev.lockstep.graph.FileSink;
import dev.lockstep.graph.Storage;
import java.lang.reflect.Array;
import java.util.List;

/**
 * A planned program. It may be run from several threads at once, and keeps no reference to their
 * arrays.
 */
public interface Executable {

  /** Computes the outputs into new storage. */
  List<Storage> run(Storage[] inputs);

  /**
   * Computes the only output into a Java array of its type and size, which may also be an input. An
   * error in the data leaves the array as it was. The CPU's executables take a longer array too.
   */
  default void runInto(Storage[] inputs, Object target) {
    run(inputs).getFirst().read(0, target, 0, Array.getLength(target));
  }

  /** Computes the only output into a file. */
  default void runToFile(Storage[] inputs, FileSink sink) {
    run(inputs).getFirst().writeTo(sink);
  }

  /** The kernels, and the choices that led to them. */
  String explain();
}
