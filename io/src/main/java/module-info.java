import org.jspecify.annotations.NullMarked;

/** Array files and pictures. Start at {@link dev.lockstep.io.ArrayFiles}. */
@NullMarked
module dev.lockstep.io {
  requires transitive dev.lockstep;
  requires transitive java.desktop;
  requires ch.randelshofer.fastdoubleparser;
  requires static org.jspecify;

  exports dev.lockstep.io;
}
