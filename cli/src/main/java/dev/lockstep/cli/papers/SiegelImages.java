package dev.lockstep.cli.papers;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cluster.count.Overlap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Siegel's sections 3, 4 and 7.3: smoothing images. */
final class SiegelImages {
  private static final int SIDE = 4096;

  private final NdArray image = Trial.data(DType.U8, SIDE, SIDE);
  private final List<Figure> figures = new ArrayList<>();

  private SiegelImages() {}

  static List<Figure> figures() {
    SiegelImages siegel = new SiegelImages();
    siegel.layouts();
    siegel.networks();
    siegel.overlap();
    siegel.subtasks();
    return siegel.figures;
  }

  /**
   * The counts are those of any window's function, and a maximum keeps the type. Every pixel gets a
   * result, so that each block has a whole halo.
   */
  private Trial exchange(String machine, int window) {
    return Trial.on(
        machine + ",window=halo", image.window(window, window).border(Border.ZERO).max());
  }

  /** Only where the window fits. */
  private Trial smoothing(String machine, int window) {
    return Trial.on(machine + ",window=halo", image.window(window, window).max());
  }

  private void layouts() {
    String squares = "mesh:256,layout=squares";
    String stripes = "ring:256,layout=stripes";
    Trial serial = smoothing("mesh:1", 3);
    Trial work = smoothing(squares, 3);
    Trial halo = exchange(squares, 3);
    figures.add(Figure.of("3.2 serial smoothings", 16_760_836, serial, Events::elements));
    figures.add(Figure.of("3.3 squares: smoothings", 65_536, work, Events::elements));
    figures.add(Figure.of("3.3 squares: transfers", 1028, halo, Events::transfers));
    figures.add(
        Figure.of(
            "3.3 squares: speed-up",
            252,
            side ->
                (double) side.apply(serial).elements()
                    / (double) (side.apply(work).elements() + side.apply(halo).transfers())));
    figures.add(
        Figure.of(
                "3.3 64x1024 blocks: transfers",
                2180,
                exchange("mesh:64x4,layout=64x4", 3),
                Events::transfers)
            .printedAs(2176, "the print omits the corners"));
    figures.add(
        Figure.of("3.4 stripes: smoothings", 65_504, smoothing(stripes, 3), Events::elements)
            .derived());
    figures.add(Figure.of("3.4 stripes: transfers", 8192, exchange(stripes, 3), Events::transfers));

    Trial wideSquares = exchange(squares, 21);
    Trial wideStripes = exchange(stripes, 21);
    Trial squaresWork = smoothing(squares, 21);
    Trial stripesWork = smoothing(stripes, 21);
    ToLongFunction<Figure.Side> extra =
        side -> side.apply(wideStripes).transfers() - side.apply(wideSquares).transfers();
    ToLongFunction<Figure.Side> saved =
        side -> side.apply(squaresWork).elements() - side.apply(stripesWork).elements();
    figures.add(
        Figure.of("3.4 window 21, squares: transfers", 10_640, wideSquares, Events::transfers));
    figures.add(
        Figure.of("3.4 window 21, stripes: transfers", 81_920, wideStripes, Events::transfers)
            .derived());
    figures.add(Figure.of("3.4 window 21: the difference", 71_280, extra::applyAsLong));
    figures.add(Figure.of("3.4 window 21: smoothings saved", 320, saved::applyAsLong));
    figures.add(
        Figure.of(
            "3.4 window 21: break-even",
            223,
            side -> Math.ceilDiv(extra.applyAsLong(side), saved.applyAsLong(side))));
  }

  private void networks() {
    figures.add(
        Figure.of(
            "3.5 squares on a ring: transfers",
            8708,
            exchange("ring:256,layout=squares", 3),
            Events::transfers));
    figures.add(
        Figure.of(
            "3.5 stripes on a mesh: transfers",
            139_264,
            exchange("mesh:256,layout=stripes", 3),
            Events::transfers));
    for (String layout : List.of("stripes", "squares")) {
      String machine =
          (layout.equals("stripes") ? "ring" : "mesh") + ":256,route=forward,layout=" + layout;
      Trial both = exchange(machine, 3);
      Trial one = smoothing(machine, 3);
      figures.add(
          Figure.of(
              "3.5 one-sided " + layout + ": settings",
              layout.equals("stripes") ? "2 to 1" : "4 to 2",
              side -> side.apply(both).messages() + " to " + side.apply(one).messages()));
    }
  }

  private void overlap() {
    overlap("Fig. 8", Overlap.Placement.PROCESSORS, Overlap.Placement.PROCESSORS, "2126/4858/4908");
    overlap(
        "Fig. 9", Overlap.Placement.CONTROL_UNIT, Overlap.Placement.CONTROL_UNIT, "4268/2450/4276");
    overlap("Fig. 10", Overlap.Placement.SHARED, Overlap.Placement.SHARED, "1860/2758/2870");
  }

  private void overlap(
      String name, Overlap.Placement image, Overlap.Placement template, String printed) {
    Overlap loop = new Overlap(List.of(image, template));
    Function<Overlap.Times, String> text =
        times -> times.control() + "/" + times.processors() + "/" + times.total();
    String remark =
        Overlap.best(2, 7, 7).placements().equals(loop.placements()) ? "the best placement" : "";
    figures.add(
        new Figure(
            "4 " + name + ": CU/PE/total",
            printed,
            printed,
            text.apply(loop.predicted(7, 7)),
            text.apply(loop.simulated(7, 7)),
            remark));
  }

  private void subtasks() {
    NdArray four = Trial.data(DType.U8, 4, 512, 512);
    Trial serial = Trial.on("mesh:1", four.window(1, 3, 3).max());
    Supplier<NdArray> smoothed = () -> four.window(1, 3, 3).border(Border.ZERO).max();
    subtasks(
        "in sequence",
        Trial.on("mesh:1024,window=halo,layout=squares", smoothed.get()),
        serial,
        272,
        78,
        21);
    // The cost model finds this layout by itself.
    subtasks(
        "partitioned",
        Trial.on("mesh:64x16,window=halo,costs=unit", smoothed.get()),
        serial,
        132,
        88,
        11);
  }

  private void subtasks(
      String way, Trial trial, Trial serial, int transfers, int efficiency, int share) {
    ToDoubleFunction<Events> time = events -> (double) (events.elements() + events.transfers());
    figures.add(
        Figure.of("7.3 four images " + way + ": smoothings", 1024, trial, Events::elements));
    figures.add(
        Figure.of("7.3 four images " + way + ": transfers", transfers, trial, Events::transfers));
    figures.add(
        Figure.of(
            "7.3 four images " + way + ": efficiency, %",
            efficiency,
            side ->
                100.0
                    * (double) side.apply(serial).elements()
                    / 1024
                    / time.applyAsDouble(side.apply(trial))));
    figures.add(
        Figure.of(
            "7.3 four images " + way + ": transferring, %",
            share,
            trial,
            events -> 100.0 * (double) events.transfers() / time.applyAsDouble(events)));
  }
}
