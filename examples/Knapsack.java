// Packs a knapsack by branch and bound, with the whole work queue advancing in step.
//
//     ./lockstep run examples/Knapsack.java [ITEMS]

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;

/** Partial packings: what each weighs and is worth, and a bit for each item in it. */
record Packings(NdArray weight, NdArray worth, NdArray chosen) {
  /** Each packing without the item, and then each with it. */
  Packings branch(int item, long itemWeight, long itemWorth) {
    return new Packings(
        concatenate(weight, weight.plus(itemWeight)),
        concatenate(worth, worth.plus(itemWorth)),
        concatenate(chosen, chosen.or(1L << item)));
  }

  /**
   * Enumeration gives each survivor the next free place in the queue. The rest go to a spare one.
   */
  Packings deal(NdArray survives) {
    long count = survives.sum().getLong();
    NdArray places = where(survives, survives.scan(Combiner.SUM, Scan.along(0).exclusive()), count);
    UnaryOperator<NdArray> dealt =
        x -> zeros(DType.I64, count + 1).scatter(places, x, Combiner.LAST).get(":-1");
    Packings queue = new Packings(dealt.apply(weight), dealt.apply(worth), dealt.apply(chosen));
    eval(queue.weight, queue.worth, queue.chosen);
    return queue;
  }
}

NdArray fromZero(NdArray values) {
  return concatenate(array(0L), values.cumsum()).eval();
}

void main(String[] args) {
  int items = args.length > 0 ? Integer.parseInt(args[0]) : 48;
  if (items < 1 || items > 63) {
    throw new IllegalArgumentException("there can be 1 to 63 items, not " + items);
  }
  RandomArrays random = rng(1);
  NdArray anyWeights = random.integers(100, 1000, items);
  NdArray anyWorths = anyWeights.plus(random.integers(90, 110, items));
  NdArray bestFirst = anyWeights.div(anyWorths).argsort();
  NdArray weights = anyWeights.take(bestFirst).eval();
  NdArray worths = anyWorths.take(bestFirst).eval();
  long capacity = weights.sum().getLong() / 2;
  NdArray weightBefore = fromZero(weights);
  NdArray worthBefore = fromZero(worths);

  Packings queue = new Packings(array(0L), array(0L), array(0L));
  long best = 0;
  long longest = 0;
  for (int item = 0; item < items; item++) {
    queue = queue.branch(item, weights.getLong(item), worths.getLong(item));
    // Filling up with the next whole items can be done. Adding part of one more cannot be beaten.
    NdArray fits = queue.weight().le(capacity);
    NdArray reach =
        maximum(scalar(capacity).minus(queue.weight()), 0).plus(weightBefore.get(item + 1));
    NdArray base = queue.worth().minus(worthBefore.get(item + 1));
    NdArray sure = base.plus(worthBefore.take(weightBefore.searchsortedRight(reach).minus(1)));
    NdArray bound = base.plus(interp(reach, weightBefore, worthBefore));
    best = Math.max(best, where(fits, sure, 0).max().getLong());
    queue = queue.deal(fits.and(bound.ge(best)));
    longest = Math.max(longest, queue.weight().size());
  }

  NdArray packed = queue.chosen().take(queue.worth().argmax()).shr(arange(items)).and(1).eq(1);
  IO.println("weights  " + Arrays.toString(weights.toLongArray()));
  IO.println("worths   " + Arrays.toString(worths.toLongArray()));
  IO.println("packed   " + Arrays.toString(packed.flatnonzero().toLongArray()));
  IO.println(
      "worth %d, weighing %d of %d; the queue held at most %d"
          .formatted(
              worths.get(packed).sum().getLong(),
              weights.get(packed).sum().getLong(),
              capacity,
              longest));
}
