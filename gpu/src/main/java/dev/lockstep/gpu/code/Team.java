package dev.lockstep.gpu.code;

import static dev.lockstep.gpu.driver.Device.THREADS;

/**
 * How a group's threads are dealt out: some lanes for each of some lines. Threads that are left
 * over do nothing but wait at the barriers.
 *
 * @param isAlongLines whether neighbouring threads are lanes of one line, and not the other way
 */
record Team(int lanes, int lines, boolean isAlongLines) {
  /** For lines that lie side by side in memory. */
  static Team across(int lines) {
    return new Team(THREADS / lines, lines, false);
  }

  String lane() {
    return isAlongLines ? "(t % " + lanes + ")" : "(t / " + lines + ")";
  }

  String line() {
    return isAlongLines ? "(t / " + lanes + ")" : "(t % " + lines + ")";
  }

  int size() {
    return lanes * lines;
  }

  String isMember() {
    return "t < " + size();
  }

  /** From a thread to the next lane of its line. */
  int laneDistance() {
    return isAlongLines ? 1 : lines;
  }
}
