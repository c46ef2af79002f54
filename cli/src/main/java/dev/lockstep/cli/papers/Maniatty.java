package dev.lockstep.cli.papers;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.Window;
import dev.lockstep.cluster.count.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The table of Maniatty, Szymanski and Caraco, for one iteration with one site on each processor.
 */
final class Maniatty {
  private static final List<Window.Method> METHODS =
      List.of(
          Window.Method.SEQUENTIAL,
          Window.Method.COMMUTATIVE,
          Window.Method.INTERSECT,
          Window.Method.SPLIT);

  private Maniatty() {}

  static List<Figure> figures() {
    return Stream.of(
            row(2, 15, "225/29/30", "106/15/16", "15/5/6", "15/7/7"),
            row(5, 7, "175/34/35", "31/10/11", "10/6/7", "10/7/7"),
            row(8, 8, "448/63/64", "56/14/15", "14/6/6", "14/6/6"),
            row(25, 25, "15000/624/625", "600/48/49", "48/10/12", "48/12/12"))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Figure> row(int rows, int columns, String... printed) {
    NdArray sites = Trial.data(DType.I64, 32, 32);
    List<Figure> figures = new ArrayList<>();
    for (Window.Method method : METHODS) {
      Trial trial =
          Trial.on("mesh:1024,layout=32x32", sites.window(rows, columns).method(method).sum());
      String name =
          "%dx%d %s: hops/messages/operations"
              .formatted(rows, columns, method.name().toLowerCase(Locale.ROOT));
      figures.add(
          Figure.of(
              name, printed[figures.size()], trial, events -> text(events.only("shift").total())));
    }
    return figures;
  }

  private static String text(Counts counts) {
    return counts.hops() + "/" + counts.messages() + "/" + Math.round(counts.operations());
  }
}
