package dev.lockstep.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** NumPy's zip archive of {@code .npy} files, which SciPy uses for a sparse matrix too. */
final class Npz implements Format {
  private static final String MEMBER = ".npy";

  @Override
  public List<String> extensions() {
    return List.of(".npz");
  }

  @Override
  public boolean recognises(String start, String name) {
    return start.startsWith("PK\3\4") || start.startsWith("PK\5\6");
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      List<? extends ZipEntry> entries =
          zip.stream().filter(entry -> entry.getName().endsWith(MEMBER)).toList();
      if (entries.isEmpty() && zip.size() > 0) {
        throw new ArrayFileException(
            file,
            zip.getEntry("xl/workbook.xml") != null || zip.getEntry("content.xml") != null
                ? "is a workbook; save its sheet as CSV"
                : "is a zip archive without .npy files; unpack it");
      }
      List<String> names =
          entries.stream().map(entry -> entry.getName().replaceFirst("\\.npy$", "")).toList();
      SequencedMap<String, Part> parts = new LinkedHashMap<>();
      for (int index : request.among(file, names)) {
        parts.put(names.get(index), member(file, zip, entries.get(index), names.get(index)));
      }
      Contents members = Contents.named(file, "NumPy archive", parts);
      String layout =
          request.names().isEmpty() && names.containsAll(SparseNpz.ALWAYS)
              ? word(file, zip, zip.getEntry(SparseNpz.LAYOUT + MEMBER))
              : "";
      return layout.isEmpty()
          ? members
          : Contents.of(file, "SciPy sparse matrix", SparseNpz.read(file, layout, members));
    } catch (ZipException | EOFException e) {
      throw new ArrayFileException(file, "is a damaged or truncated archive: " + e.getMessage(), e);
    }
  }

  private static Part member(Path file, ZipFile zip, ZipEntry entry, String name)
      throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      NpyHeader header = NpyHeader.read(file, in);
      long most = Math.min(entry.getCompressedSize(), Files.size(file)) * Decoding.MOST_DEFLATED;
      Part part =
          Npy.decode(
              file,
              header,
              Math.min(entry.getSize(), most),
              (type, count) -> RawElements.read(file, in, type, header.order(), (int) count));
      if (part instanceof Part.Refused(String problem)) {
        return new Part.Refused(
            "has an array " + ArrayFileException.quoted(name) + " that " + problem);
      }
      // ZipFile checks no sums.
      if (in.read() >= 0 || in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException("the checksum of " + ArrayFileException.quoted(name) + " is wrong");
      }
      return part;
    }
  }

  /** The short ASCII text of a member, in either of NumPy's types for that; or else nothing. */
  private static String word(Path file, ZipFile zip, ZipEntry entry) throws IOException {
    try (InputStream in = zip.getInputStream(entry)) {
      NpyHeader header = NpyHeader.read(file, in);
      return header.descr().matches(".[SU]3") && header.shape().isEmpty()
          ? new String(in.readNBytes(3 * Integer.BYTES), StandardCharsets.ISO_8859_1)
              .replace("\0", "")
          : "";
    }
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    SequencedMap<String, Npy.Encoded> members = new LinkedHashMap<>();
    if (contents.isSparse()) {
      members = SparseNpz.members(contents);
    } else if (!contents.hasNames()) {
      members.put("arr_0", Npy.Encoded.of(contents));
    } else {
      for (String name : contents.names()) {
        members.put(name, Npy.Encoded.of(contents.get(name)));
      }
    }
    write(file, members);
  }

  static void write(Path file, Map<String, Npy.Encoded> members) throws IOException {
    AtomicFiles.write(
        file,
        out -> {
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(Deflater.BEST_SPEED);
            for (Map.Entry<String, Npy.Encoded> member : members.entrySet()) {
              zip.putNextEntry(new ZipEntry(member.getKey() + MEMBER));
              member.getValue().writeTo(Channels.newChannel(zip));
            }
          }
        });
  }
}
