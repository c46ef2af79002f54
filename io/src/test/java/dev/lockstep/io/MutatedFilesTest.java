package dev.lockstep.io;

import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.wrap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.SparseMatrix;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded damage to a file of each format. {@code -Dmutations=N} tries more. */
class MutatedFilesTest {
  private static final int MUTATIONS = Integer.getInteger("mutations", 800);
  private static final byte[] TELLING =
      "0123456789 ,;\t\r\n\"#-.e()'".getBytes(StandardCharsets.US_ASCII);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.npy",
        "a.npz",
        "sparse.npz",
        "a.png",
        "a.jpg",
        "a.tif",
        "a.pgm",
        "a.pbm",
        "text.pgm",
        "a.csv",
        "text.csv",
        "sparse.mtx",
        "a.mtx"
      })
  void onlyOurOwnExceptionComesOut(String name) throws IOException {
    Path file = folder.resolve(name);
    NdArray array = rng(4).integers(0, name.endsWith("pbm") ? 2 : 256, 6, 5);
    switch (name) {
      case "text.pgm" -> Files.writeString(file, "P2\n# grey\n3 2\n300\n1 20 300\n4 5 6\n");
      case "text.csv" ->
          Files.writeString(
              file, "Title\n\na;\"b\";c\n(m);;-\n1,5;x;9007199254740993\n;\"y\ny\";-3\n2e+3;z;4\n");
      case "sparse.npz", "sparse.mtx" -> ArrayFiles.write(file, SparseMatrix.ofDense(array));
      default -> ArrayFiles.write(file, array);
    }
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(5);
    int refused = 0;
    for (int i = 0; i < MUTATIONS; i++) {
      byte[] damaged =
          Arrays.copyOf(whole, i % 5 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      for (int changes = 1 + i % 3; changes > 0; changes--) {
        damaged[random.nextInt(damaged.length)] =
            random.nextBoolean()
                ? (byte) random.nextInt()
                : TELLING[random.nextInt(TELLING.length)];
      }
      try {
        ArrayFiles.read(Files.write(file, damaged)).eval();
      } catch (ArrayFileException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(MUTATIONS / 10, MUTATIONS);
  }

  /** The archive's checksums would stop damage to the bytes before it reached the matrix. */
  @ParameterizedTest
  @ValueSource(strings = {"csr", "csc", "coo", "dia", "bsr"})
  void andFromASparseMatrixWhoseArraysDisagree(String layout) throws IOException {
    Path file = folder.resolve("a.npz");
    Random random = new Random(6);
    int refused = 0;
    for (int i = 0; i < MUTATIONS / 8; i++) {
      Map<String, Npy.Encoded> members = new HashMap<>();
      for (String name : List.of("data", "indptr", "indices", "row", "col", "offsets")) {
        long[] shape = random.longs(random.nextInt(4), 0, 3).toArray();
        members.put(
            name,
            Npy.Encoded.of(
                rng(i)
                    .integers(-1, 3, shape)
                    .astype(List.of(DType.values()).get(random.nextInt(9)))));
      }
      members.put("shape", Npy.Encoded.of(array(random.nextInt(-1, 3), random.nextInt(3))));
      members.put(
          "format",
          new Npy.Encoded(
              NpyHeader.encode("|S3"), wrap(layout.getBytes(StandardCharsets.US_ASCII))));
      Npz.write(file, members);
      try {
        ArrayFiles.read(file).eval();
      } catch (ArrayFileException e) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }
}
