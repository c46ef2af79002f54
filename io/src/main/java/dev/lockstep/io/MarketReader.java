package dev.lockstep.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.zip.ZipException;

/**
 * Streams a Matrix Market file and parses its blocks in parallel. Memory follows what is found in
 * the file, never what its header claims.
 */
final class MarketReader {
  private static final int BLOCK_BYTES = 1 << 18;
  private static final int MOST_PENDING = 4 * Runtime.getRuntime().availableProcessors();

  private final Path file;
  private final MarketHeader header;
  private final Queue<Pending> pending = new ArrayDeque<>();
  private final List<MarketBlock> blocks = new ArrayList<>();
  private long lastLine;
  private int missing;

  private record Pending(MarketText.Lines lines, CompletableFuture<Optional<MarketBlock>> parsed) {}

  private MarketReader(Path file, MarketHeader header) {
    this.file = file;
    this.header = header;
    this.lastLine = header.line();
    this.missing = header.stored();
  }

  static MarketEntries read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new ArrayFileException(file, "is a folder");
    }
    try (InputStream in = Files.newInputStream(file);
        MarketText text = new MarketText(file, in)) {
      MarketHeader header = MarketHeader.read(file, text);
      return new MarketEntries(file, header, new MarketReader(file, header).blocks(text));
    } catch (ZipException | EOFException e) {
      throw new ArrayFileException(file, "is a damaged or incomplete gzip file", e);
    }
  }

  private List<MarketBlock> blocks(MarketText text) throws IOException {
    for (var lines = text.next(BLOCK_BYTES); lines != null; lines = text.next(BLOCK_BYTES)) {
      start(lines);
      if (pending.size() > MOST_PENDING) {
        collect(text);
      }
    }
    while (!pending.isEmpty()) {
      collect(text);
    }
    if (missing > 0) {
      int found = header.stored() - missing;
      throw MarketScanner.fault(
          file,
          lastLine,
          "too few entries: the file ends after " + found + " of " + header.stored());
    }
    return blocks;
  }

  private void start(MarketText.Lines lines) {
    // The common pool would leave a core to this thread, which mostly waits.
    pending.add(
        new Pending(
            lines,
            CompletableFuture.supplyAsync(() -> attempt(lines), Thread::startVirtualThread)));
  }

  private Optional<MarketBlock> attempt(MarketText.Lines lines) {
    try {
      return Optional.of(
          new MarketBlock(header, new MarketScanner(file, lines, 0), header.stored()));
    } catch (ArrayFileException _) {
      return Optional.empty();
    }
  }

  /** Only now is it known what precedes a block, so a faulty one is parsed again for its error. */
  private void collect(MarketText text) throws ArrayFileException {
    Pending next = pending.remove();
    MarketBlock block = next.parsed().join().orElse(null);
    if (block == null || block.count > missing) {
      block = new MarketBlock(header, new MarketScanner(file, next.lines(), lastLine + 1), missing);
    }
    if (block.count > 0) {
      blocks.add(block);
    }
    lastLine += block.lines;
    missing -= block.count;
    text.recycle(next.lines());
  }
}
