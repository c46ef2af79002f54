package dev.lockstep.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Matrix Market among the other formats. */
final class Market implements Format {
  @Override
  public List<String> extensions() {
    return List.of(".mtx", ".mtx.gz");
  }

  @Override
  public boolean recognises(String start, String name) {
    return start.toLowerCase(Locale.ROOT).contains("%matrixmarket")
        || extensions().stream().anyMatch(name::endsWith);
  }

  @Override
  public Contents read(Path file, Request request) throws IOException {
    return Contents.of(file, "Matrix Market", MarketReader.read(file).part());
  }

  @Override
  public void write(Path file, Contents contents) throws IOException {
    if (contents.isComplex()) {
      MatrixMarket.write(file, contents.complexSparse());
    } else if (contents.isSparse()) {
      MatrixMarket.write(file, contents.sparse());
    } else {
      MatrixMarket.write(file, contents.array());
    }
  }
}
