package dev.lockstep.p3l.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Keeps compiled classes in jars that are named after their source. It may always be emptied. */
public record ClassCache(Path folder) {
  private static final int MOST_KEPT = 200;

  /** A cache that cannot be read or written only costs time. */
  public Map<String, byte[]> get(String source, Supplier<Map<String, byte[]>> compiler) {
    Path jar = folder.resolve(digest(Runtime.version() + "\n" + source) + ".jar");
    try {
      return read(jar);
    } catch (IOException _) {
      Map<String, byte[]> classes = compiler.get();
      try {
        write(jar, classes);
      } catch (IOException | UncheckedIOException _) {
        // It will be compiled again.
      }
      return classes;
    }
  }

  private static Map<String, byte[]> read(Path jar) throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    // One finds a jar that is cut short, and the other one whose sums are wrong.
    try (ZipFile whole = new ZipFile(jar.toFile());
        ZipInputStream in = new ZipInputStream(Files.newInputStream(jar))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        classes.put(entry.getName().replace(".class", ""), in.readAllBytes());
      }
      if (classes.size() != whole.size()) {
        throw new ZipException("an entry is missing");
      }
    }
    return classes;
  }

  private void write(Path jar, Map<String, byte[]> classes) throws IOException {
    Files.createDirectories(folder);
    // Only its owner can read or change such a file.
    Path temporary = Files.createTempFile(folder, null, ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(temporary))) {
      for (Map.Entry<String, byte[]> each : classes.entrySet()) {
        out.putNextEntry(new ZipEntry(each.getKey() + ".class"));
        out.write(each.getValue());
      }
    }
    Files.move(temporary, jar, StandardCopyOption.ATOMIC_MOVE);
    try (Stream<Path> files = Files.list(folder)) {
      List<Path> jars =
          files
              .filter(file -> file.getFileName().toString().matches("\\p{XDigit}+\\.jar"))
              .sorted(Comparator.comparingLong(file -> -file.toFile().lastModified()))
              .toList();
      for (Path old : jars.subList(Math.min(MOST_KEPT, jars.size()), jars.size())) {
        Files.deleteIfExists(old);
      }
    }
  }

  private static String digest(String text) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
