package dev.lockstep.cluster.cost;

import dev.lockstep.plan.Cost;
import java.io.Serializable;
import java.util.stream.Stream;

/**
 * What a machine takes for each thing, in nanoseconds. With the planner's {@link Cost} for local
 * work, this is the cost model.
 *
 * @param startUp to send a message
 * @param receive to take one in
 * @param perWord for each link that it crosses, as is {@code perByte}
 * @param perRound for all the processors to meet
 */
public record Rates(
    double startUp,
    double receive,
    double perHop,
    double perWord,
    double perByte,
    double perOperation,
    double perRound)
    implements Serializable {
  /** Today's cores on a fast network. */
  public static final Rates CLUSTER = new Rates(2000, 500, 50, 0, 0.1, new Cost(1, 0).nanos());

  /** Siegel's: a transfer takes as long as an operation. */
  public static final Rates UNIT = new Rates(0, 0, 0, 1, 0, 1);

  /** Fitted to Maniatty's times, in which a shift of the array is ten of the machine's. */
  private static final Rates MASPAR = new Rates(1_176_000, 0, 30_200, 0, 0, 1_289_000);

  /**
   * Fitted to Saltz's fetches, where a cycle moves two words and a row is eight operations on each
   * of 32 processors.
   */
  private static final Rates CM2 = new Rates(213_000, 0, 0, 58_500 / 2.0, 0, 308_000 / 256.0);

  public Rates(
      double startUp,
      double receive,
      double perHop,
      double perWord,
      double perByte,
      double perOperation) {
    this(startUp, receive, perHop, perWord, perByte, perOperation, 0);
  }

  /** Fitted to Spark on one machine, where a round is a shuffle. */
  public static final Rates SPARK = new Rates(200_000, 0, 0, 0, 3, 0.06, 40e6);

  /** A preset's name, or six numbers between slashes. */
  public static Rates of(String text) {
    if (text.matches("(\\d+(\\.\\d+)?/){5}\\d+(\\.\\d+)?")) {
      double[] n = Stream.of(text.split("/", -1)).mapToDouble(Double::parseDouble).toArray();
      return new Rates(n[0], n[1], n[2], n[3], n[4], n[5]);
    }
    return switch (text) {
      case "cluster" -> CLUSTER;
      case "unit" -> UNIT;
      case "maspar" -> MASPAR;
      case "cm2", "cm-2" -> CM2;
      case "spark" -> SPARK;
      case "here" -> Calibration.rates();
      default ->
          throw new IllegalArgumentException(
              "costs are cluster, unit, maspar, cm2, spark, here, or six numbers between slashes, not '%s'"
                  .formatted(text));
    };
  }

  /**
   * For a round of messages that follow one another, with the links of each counted in its words
   * and bytes.
   */
  double nanos(double messages, double hops, double words, double bytes) {
    return (messages > 0 ? perRound : 0)
        + messages * (startUp + receive)
        + hops * perHop
        + words * perWord
        + bytes * perByte;
  }
}
