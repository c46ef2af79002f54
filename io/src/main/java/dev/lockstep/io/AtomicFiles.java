package dev.lockstep.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** Writes beside a file and then renames, so that readers see the old content or all of the new. */
final class AtomicFiles {
  private AtomicFiles() {}

  /** What a file is to hold. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  static void write(Path file, Content content) throws IOException {
    boolean replaces = Files.exists(file);
    // Through a link, it is the linked file that is replaced.
    Path target = replaces ? file.toRealPath() : file.toAbsolutePath();
    if (replaces && !Files.isRegularFile(target)) {
      throw new ArrayFileException(file, "exists and is not a plain file");
    }
    if (replaces && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString());
    }
    Path temporary = target.resolveSibling(".lockstep-" + UUID.randomUUID() + ".tmp");
    if (!Files.isDirectory(target.resolveSibling("."))) {
      throw new ArrayFileException(file, "cannot be written: its folder does not exist");
    }
    try {
      try (FileChannel channel = FileChannel.open(temporary, CREATE_NEW, WRITE)) {
        PosixFileAttributeView old =
            Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (replaces && old != null) {
          Files.setPosixFilePermissions(temporary, old.readAttributes().permissions());
        }
        content.writeTo(Channels.newOutputStream(channel));
        channel.force(false);
      }
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
  }
}
