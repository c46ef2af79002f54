package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Gives an operation with several results one kernel, however many steps pick from it. */
final class SharedResults {
  private record Key(Node.Several operation, List<Integer> operands) {}

  private final Program program;
  private final Map<Key, List<Integer>> wanted = new HashMap<>();
  private final Map<Key, Map<Integer, Fused>> made = new HashMap<>();

  SharedResults(Program program) {
    this.program = program;
    for (Step step : program.steps()) {
      if (step.node() instanceof Node.Result result) {
        wanted
            .computeIfAbsent(new Key(result.operation(), step.operands()), _ -> new ArrayList<>())
            .add(result.index());
      }
    }
  }

  Fused of(Fuser fuser, Step step, Node.Result result) {
    Map<Integer, Fused> results =
        made.computeIfAbsent(
            new Key(result.operation(), step.operands()), key -> lower(fuser, step, key));
    return Objects.requireNonNull(results.get(result.index()));
  }

  private Map<Integer, Fused> lower(Fuser fuser, Step step, Key key) {
    List<Integer> indices = Objects.requireNonNull(wanted.get(key));
    List<Fused> values =
        switch (key.operation()) {
          case Node.Scan scan -> loaded(ScanLowering.lower(fuser, step, scan, indices));
          case Node.Loop loop -> loaded(iteration(fuser, step, loop));
          case Node.Window window ->
              WindowLowering.lower(
                  fuser, step, window, program.step(step.operands().getFirst()).shape());
        };
    Map<Integer, Fused> results = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      results.put(key.operation() instanceof Node.Scan ? indices.get(i) : i, values.get(i));
    }
    return results;
  }

  private static List<Fused> loaded(List<Buffer> buffers) {
    return buffers.stream().map(Fused::whole).toList();
  }

  private List<Buffer> iteration(Fuser fuser, Step step, Node.Loop loop) {
    BitPacking packing = BitSlicer.packing(loop, fuser.chooser.target());
    List<Buffer> operands = new ArrayList<>();
    List<Buffer> results = new ArrayList<>();
    for (int at : step.operands()) {
      Step operand = program.step(at);
      boolean packs = packing != null && operand.shape().size() > 1;
      operands.add(
          packing != null && packs
              ? packing.pack(fuser, fuser.plain(fuser.get(at)))
              : fuser.whole(at));
      if (operands.size() > Node.Loop.STATE && results.size() < loop.parts()) {
        results.add(
            fuser.newBuffer(
                operands.getLast().type(), packs ? operands.getLast().shape() : operand.shape()));
      }
    }
    fuser.add(new Kernel.Iteration(loop, operands, results, packing));
    return packing == null
        ? results
        : IntStream.range(0, loop.parts())
            .mapToObj(part ->
                packing.unpack(
                    fuser,
                    results.get(part),
                    program.step(step.operands().get(Node.Loop.STATE + part)).shape()))
            .toList();
  }
}
