package dev.lockstep.gpu.code;

import dev.lockstep.plan.Buffer;
import dev.lockstep.scalar.Lists;
import dev.lockstep.scalar.ScalarType;
import java.util.List;

/** What a scan reads, how it combines that, and where its results go; all as code. */
interface Sequence {
  List<ScalarType> state();

  List<ScalarType> elements();

  List<ScalarType> results();

  List<String> load(Source source, String position);

  List<String> identity(Source source);

  /** The next state, for the total of a run. */
  List<String> step(Source source, List<String> state, List<String> element);

  List<String> merge(Source source, List<String> left, List<String> right);

  /** The next state, and then the element's results. */
  List<String> turn(Source source, List<String> state, List<String> element);

  void store(Source source, String position, List<String> results);

  /** The exclusive scan of another's totals. */
  record Carries(Sequence whole, List<Buffer> totals, List<Buffer> carries) implements Sequence {
    @Override
    public List<ScalarType> state() {
      return whole.state();
    }

    @Override
    public List<ScalarType> elements() {
      return state();
    }

    @Override
    public List<ScalarType> results() {
      return state();
    }

    @Override
    public List<String> load(Source source, String position) {
      return Source.at(totals.stream().map(source::reading).toList(), position);
    }

    @Override
    public List<String> identity(Source source) {
      return whole.identity(source);
    }

    @Override
    public List<String> step(Source source, List<String> state, List<String> element) {
      return merge(source, state, element);
    }

    @Override
    public List<String> merge(Source source, List<String> left, List<String> right) {
      return whole.merge(source, left, right);
    }

    @Override
    public List<String> turn(Source source, List<String> state, List<String> element) {
      return Lists.joined(merge(source, state, element), state);
    }

    @Override
    public void store(Source source, String position, List<String> results) {
      source.assign(
          state(), Source.at(carries.stream().map(source::writing).toList(), position), results);
    }
  }
}
