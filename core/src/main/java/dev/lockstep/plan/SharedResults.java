package dev.lockstep.plan;

import dev.lockstep.graph.Node;
import dev.lockstep.graph.Program;
import dev.lockstep.graph.Program.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gives an operation with several results one kernel, however many steps pick from it. */
final class SharedResults {
  private record Key(Node.Several operation, List<Integer> operands) {}

  private final Program program;
  private final Map<Key, List<Integer>> wanted = new HashMap<>();
  private final Map<Key, Map<Integer, Buffer>> made = new HashMap<>();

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

  Buffer of(Fuser fuser, Step step, Node.Result result) {
    Map<Integer, Buffer> buffers =
        made.computeIfAbsent(
            new Key(result.operation(), step.operands()), key -> lower(fuser, step, key));
    return Objects.requireNonNull(buffers.get(result.index()));
  }

  private Map<Integer, Buffer> lower(Fuser fuser, Step step, Key key) {
    List<Integer> indices = Objects.requireNonNull(wanted.get(key));
    Map<Integer, Buffer> results = new HashMap<>();
    switch (key.operation()) {
      case Node.Scan scan ->
          ScanLowering.lower(fuser, step, scan, indices)
              .forEach(buffer -> results.put(indices.get(results.size()), buffer));
      case Node.Loop loop ->
          iteration(fuser, step, loop).forEach(buffer -> results.put(results.size(), buffer));
    }
    return results;
  }

  private List<Buffer> iteration(Fuser fuser, Step step, Node.Loop loop) {
    List<Buffer> operands = step.operands().stream().map(fuser::whole).toList();
    List<Buffer> results =
        step.operands().stream()
            .skip(Node.Loop.STATE)
            .limit(loop.parts())
            .map(program::step)
            .map(first -> fuser.newBuffer(first.type(), first.shape()))
            .toList();
    fuser.add(new Kernel.Iteration(loop, operands, results));
    return results;
  }
}
