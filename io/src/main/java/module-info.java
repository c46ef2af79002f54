import org.jspecify.annotations.NullMarked;

/** Reads and writes array files. Start at {@link dev.lockstep.io.ArrayFiles}. */
@NullMarked
module dev.lockstep.io {
  requires transitive dev.lockstep;
  requires java.desktop;
  requires static org.jspecify;

  exports dev.lockstep.io;
}
