package dev.lockstep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An einsum's subscripts, with a label for each axis. Letters are their own labels, and the axes of
 * an ellipsis count down from -1 at its end.
 */
record Subscripts(List<List<Integer>> operands, List<Integer> result) {
  private static final String ELLIPSIS = "...";
  private static final Pattern TERM = Pattern.compile("[a-zA-Z]*+(\\.\\.\\.[a-zA-Z]*+)?");

  static Subscripts parse(String text, List<NdArray> arrays) {
    String[] sides = text.replace(" ", "").split("->", 2);
    String[] terms = sides[0].split(",", -1);
    if (terms.length != arrays.size()) {
      throw error(text, "names %d arrays, but there are %d".formatted(terms.length, arrays.size()));
    }
    List<List<Integer>> operands = new ArrayList<>();
    for (int i = 0; i < terms.length; i++) {
      int spare = arrays.get(i).ndim() - terms[i].replace(ELLIPSIS, "").length();
      List<Integer> labels = labels(text, terms[i], spare);
      if (labels.size() != arrays.get(i).ndim()) {
        throw error(text, "has '%s' for shape %s".formatted(terms[i], arrays.get(i).extents()));
      }
      operands.add(labels);
    }
    List<Integer> all = operands.stream().flatMap(List::stream).sorted().toList();
    int spare = all.isEmpty() ? 0 : Math.max(0, -all.getFirst());
    List<Integer> result =
        sides.length == 1
            ? all.stream()
                .filter(label -> label < 0 || Collections.frequency(all, label) == 1)
                .distinct()
                .toList()
            : labels(text, sides[1], spare);
    if (!all.containsAll(result) || Set.copyOf(result).size() < result.size()) {
      throw error(text, "has a letter in its result twice, or in no operand");
    }
    if (spare > 0 && !result.contains(-1)) {
      throw error(text, "needs '...' in its result too");
    }
    return new Subscripts(operands, result);
  }

  private static List<Integer> labels(String text, String term, int spare) {
    if (!TERM.matcher(term).matches()) {
      throw error(text, "has '%s', which is not letters with at most one '...'".formatted(term));
    }
    List<Integer> labels = new ArrayList<>(term.replace(ELLIPSIS, "").chars().boxed().toList());
    if (term.contains(ELLIPSIS)) {
      labels.addAll(term.indexOf(ELLIPSIS), IntStream.range(-spare, 0).boxed().toList());
    }
    return labels;
  }

  static IllegalArgumentException error(String text, String problem) {
    return Errors.argument("einsum", "'" + text + "' " + problem);
  }
}
