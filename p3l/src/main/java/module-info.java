import org.jspecify.annotations.NullMarked;

/** The P3L language. Start at {@link dev.lockstep.p3l.P3lProgram}. */
@NullMarked
@SuppressWarnings("requires-automatic")
module dev.lockstep.p3l {
  requires transitive dev.lockstep;
  requires java.compiler;
  requires org.antlr.antlr4.runtime;
  requires static org.jspecify;

  exports dev.lockstep.p3l;
}
