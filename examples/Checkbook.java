// Steele's checkbook: the running balance is a scan, and so is the balance with interest.
//
//     ./lockstep run examples/Checkbook.java

import static dev.lockstep.Lockstep.*;

import dev.lockstep.*;

/** What some entries do to a balance: they multiply it, and then add to it. */
record Effect(double growth, double deposit) {
  Effect then(Effect next) {
    return new Effect(growth * next.growth, deposit * next.growth + next.deposit);
  }
}

void main() {
  NdArray months = array(1, 1, 1, 2, 2, 3, 3, 3, 3);
  NdArray amounts = array(1500, -700, -250, 1500, -2100, 1500, -700, -80, -45);
  NdArray opensMonth = months.ne(months.shift(1, 0, Border.ZERO));
  Segments byMonth = Segments.ofFlags(opensMonth);

  NdArray balance = amounts.cumsum();
  IO.println("amount        " + amounts);
  IO.println("balance       " + balance);
  IO.println("month so far  " + amounts.scan(Combiner.SUM, Scan.along(0).within(byMonth)));
  IO.println("month's total " + amounts.reduceSegments(Combiner.SUM, byMonth, 0));
  IO.println("overdrawn at  " + balance.lt(0).flatnonzero());

  // One per cent is added as each month opens. The order of effects matters, and a scan keeps it.
  NdArray growth = where(opensMonth, 1.01, 1);
  Combiner inTurn = Combiner.ofRecords(new Effect(1, 0), Effect::then);
  NdArray withInterest = scan(List.of(growth, amounts), inTurn, Scan.along(0)).get(1);
  IO.println("with interest " + round(withInterest.times(100)).div(100));
}
