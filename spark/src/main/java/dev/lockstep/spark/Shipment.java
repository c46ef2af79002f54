package dev.lockstep.spark;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.lockstep.cluster.lower.Options;
import dev.lockstep.cluster.lower.Placed;
import dev.lockstep.cluster.spmd.Instruction;
import dev.lockstep.cluster.spmd.Spmd;
import dev.lockstep.graph.Program;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A placed program on its way to the executors, each of which lowers it again and gets the same.
 */
@DefaultSerializer(JavaSerializer.class)
final class Shipment implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] written;
  private transient @Nullable Opened opened;

  private record Contents(
      Program program, Options options, Placement placement, Placed.Recipe recipe)
      implements Serializable {}

  /**
   * @param instructions all of them, with those in loops
   */
  record Opened(Spmd spmd, List<Instruction> instructions) {
    static Opened of(Spmd spmd) {
      return new Opened(spmd, flat(spmd.instructions()).toList());
    }

    private static Stream<Instruction> flat(List<Instruction> instructions) {
      return instructions.stream()
          .flatMap(
              each -> each instanceof Instruction.Loop loop ? flat(loop.body()) : Stream.of(each));
    }
  }

  Shipment(Program program, Options options, Placement placement, Placed placed) {
    this.written = Closures.write(new Contents(program, options, placement, placed.recipe()));
    this.opened = Opened.of(placed.spmd());
  }

  synchronized Opened opened() {
    if (opened == null) {
      Contents contents = (Contents) Closures.read(written);
      opened =
          Opened.of(
              Placed.again(
                      contents.program(),
                      contents.options(),
                      contents.placement(),
                      contents.recipe())
                  .spmd());
    }
    return opened;
  }
}
