package dev.lockstep.lift;

import org.jspecify.annotations.Nullable;

/** Stops the lifter. On its way out it learns which instruction of the user's code was at work. */
@SuppressWarnings("serial")
final class Unliftable extends RuntimeException {
  private @Nullable String place;

  Unliftable(String reason) {
    super(reason, null, false, false);
  }

  /** The innermost place is kept. */
  Unliftable at(String candidate) {
    place = place == null ? candidate : place;
    return this;
  }

  String explanation() {
    return (place == null ? "" : place + ": ") + getMessage();
  }
}
