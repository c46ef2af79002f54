import org.jspecify.annotations.NullMarked;

/** Array files and pictures. Start at {@link dev.lockstep.io.ArrayFiles}. */
@NullMarked
@SuppressWarnings("requires-automatic")
module dev.lockstep.io {
  requires transitive dev.lockstep;
  requires transitive java.desktop;
  requires ch.randelshofer.fastdoubleparser;
  requires com.drew.metadata;
  requires com.twelvemonkeys.imageio.core;
  requires com.twelvemonkeys.imageio.metadata;
  requires com.twelvemonkeys.imageio.tiff;
  requires de.siegmar.fastcsv;
  requires static org.jspecify;

  exports dev.lockstep.io;
}
