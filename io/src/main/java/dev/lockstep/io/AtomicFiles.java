package dev.lockstep.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.lockstep.engine.Settings;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes beside a file and then renames, so that readers see the old content or all of the new. */
final class AtomicFiles {
  private static final int BUFFER = 1 << 16;

  private AtomicFiles() {}

  /** What a file is to hold. It may close what it writes to. */
  @FunctionalInterface
  interface Content<T> {
    void writeTo(T out) throws IOException;
  }

  static void write(Path file, Content<OutputStream> content) throws IOException {
    writeChannel(
        file,
        channel -> {
          try (OutputStream out =
              new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER)) {
            content.writeTo(out);
          }
        });
  }

  static void writeChannel(Path file, Content<WritableByteChannel> content) throws IOException {
    write(file, content, _ -> {});
  }

  /** {@code rest} gets the path of the new file, which has its start. */
  static void write(Path file, Content<WritableByteChannel> content, Content<Path> rest)
      throws IOException {
    if (Settings.engine().traits().isDryRun()) {
      return;
    }
    boolean replaces = Files.exists(file);
    Path target = writable(file);
    try (Temporary temporary =
        new Temporary(target.resolveSibling(".lockstep-" + UUID.randomUUID() + ".tmp"))) {
      try (FileChannel channel = temporary.create()) {
        PosixFileAttributeView old =
            Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (replaces && old != null) {
          Files.setPosixFilePermissions(temporary.path, old.readAttributes().permissions());
        }
        content.writeTo(channel);
      }
      rest.writeTo(temporary.path);
      // A power cut must not take the old content and the new. A new file has none to lose.
      if (replaces) {
        try (FileChannel channel = FileChannel.open(temporary.path, WRITE)) {
          channel.force(false);
        }
      }
      Files.move(temporary.path, target, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** The file that would be written: through a link, it is the linked one that is replaced. */
  static Path writable(Path file) throws IOException {
    boolean replaces = Files.exists(file);
    Path target = replaces ? file.toRealPath() : file.toAbsolutePath();
    if (replaces && !Files.isRegularFile(target)) {
      throw new ArrayFileException(file, "exists and is not a plain file");
    }
    Path folder = target.resolveSibling(".");
    if (!Files.isDirectory(folder)) {
      throw new ArrayFileException(file, "cannot be written: its folder does not exist");
    }
    if (!Files.isWritable(folder) || (replaces && !Files.isWritable(target))) {
      throw new AccessDeniedException(file.toString());
    }
    return target;
  }

  /** A file that goes when this closes, or when the JVM is told to stop, as by Ctrl-C. */
  private static final class Temporary implements Closeable {
    final Path path;
    private final Thread hook = new Thread(this::abandon);
    private boolean abandoned;

    Temporary(Path path) {
      this.path = path;
      unlessStopping(() -> Runtime.getRuntime().addShutdownHook(hook));
    }

    synchronized FileChannel create() throws IOException {
      if (abandoned) {
        throw new InterruptedIOException("the JVM is stopping");
      }
      return FileChannel.open(path, CREATE_NEW, WRITE);
    }

    private synchronized void abandon() {
      abandoned = true;
      var _ = path.toFile().delete();
    }

    @Override
    public void close() {
      abandon();
      unlessStopping(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }

    private static void unlessStopping(Runnable change) {
      try {
        change.run();
      } catch (IllegalStateException stopping) {
        // A user's own hook may write a file, and the JVM waits for that.
      }
    }
  }
}
