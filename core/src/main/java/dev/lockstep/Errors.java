package dev.lockstep;

/** Errors in how an expression is built, which all start with the operation's name. */
final class Errors {
  private Errors() {}

  static IllegalArgumentException argument(String operation, String problem) {
    return new IllegalArgumentException(operation + ": " + problem);
  }
}
