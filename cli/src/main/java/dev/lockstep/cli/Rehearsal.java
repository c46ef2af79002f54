package dev.lockstep.cli;

import dev.lockstep.DType;
import dev.lockstep.Lockstep;
import dev.lockstep.NdArray;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ExitCode;

/**
 * Runs the usual commands on small files. The launcher does so once after a build, and has the JVM
 * keep the classes that they load, so that real commands start quickly.
 */
public final class Rehearsal {
  private static final String PROGRAM =
      """
      import static dev.lockstep.Lockstep.*;
      import dev.lockstep.*;

      void main() {
        NdArray x = rng(1).random(300, 20);
        NdArray y = map(x.minus(x.mean(0)), v -> v > 0 ? Math.sqrt(v) : 0).cumsum(1).sort();
        IO.println(y.explain() + "%s".formatted(y.transpose().matmul(x).std()));
      }
      """;

  private static final String P3L =
      """
      f in(byte s[3][1], int i) out(byte z) ${ z = i > 0 ? s[0][0] + s[2][0] : 0; }$ end
      map g in(byte a[n][m]) out(byte b[n][m]) f in(a[*i-1..*i+1][*j..*j], *j) out(b[*i][*j]) end map
      loop h in(byte a[n][m]) out(byte b[n][m]) feedback(a=b) g in(a) out(b) until ${ n > 0 }$ end loop
      """;

  private Rehearsal() {}

  /** Takes an empty folder. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    NdArray picture = Lockstep.rng(1).integers(0, 256, 40, 40).astype(DType.U8);
    for (String extension : List.of("npy", "npz", "png", "jpg", "tif", "pgm", "csv", "mtx")) {
      Path file = folder.resolve("in." + extension);
      ArrayFiles.write(file, picture);
      run("info", file);
    }
    run("info", Files.writeString(folder.resolve("named.csv"), "a,b,c\n1,2.5,x\n3,,y\n"));
    Path png = folder.resolve("in.png");
    run("convert", png, folder.resolve("out.npy"));
    run("smooth", png, folder.resolve("out.png"));
    run("label", png, folder.resolve("out.jpg"));
    run("match", png, png);
    run("run", Files.writeString(folder.resolve("Program.java"), PROGRAM));
    Path p3l = Files.writeString(folder.resolve("program.p3l"), P3L);
    run("run", p3l, "--in", "a=" + folder + "/*.png", "--out", "b=" + folder + "/out/*.npy");
    run("--help");
  }

  private static void run(Object... words) {
    String[] arguments = Stream.of(words).map(Object::toString).toArray(String[]::new);
    if (Main.commandLine(arguments).execute(arguments) != ExitCode.OK) {
      throw new IllegalStateException("failed to rehearse " + List.of(arguments));
    }
  }
}
