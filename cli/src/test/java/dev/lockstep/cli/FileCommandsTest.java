package dev.lockstep.cli;

import static dev.lockstep.Lockstep.allclose;
import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.full;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.round;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import dev.lockstep.cli.Launcher.Outcome;
import dev.lockstep.io.ArrayFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCommandsTest {
  @TempDir Path folder;

  /** In this JVM. A word with an extension names a file in the folder. */
  private Outcome lockstep(String line) {
    String[] words =
        Stream.of(line.split(" "))
            .map(word -> word.matches("\\w+\\.[a-z]+") ? folder.resolve(word).toString() : word)
            .toArray(String[]::new);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine(words)
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(words);
    return new Outcome(status, out.toString().replaceAll(" +", " "), err.toString());
  }

  private String succeeds(String line) {
    Outcome outcome = lockstep(line);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }

  private void fails(int status, String line, String message) {
    Outcome outcome = lockstep(line);
    assertThat(outcome.status()).as(line).isEqualTo(status);
    assertThat(outcome.err()).startsWith("lockstep: ").contains(message).hasLineCount(1);
  }

  private void save(String name, NdArray array) throws IOException {
    ArrayFiles.write(folder.resolve(name), array);
  }

  private NdArray read(String name) throws IOException {
    return ArrayFiles.read(folder.resolve(name));
  }

  @Test
  void aBadOutputIsRefusedBeforeAnyInputIsRead() {
    fails(1, "solve missing.mtx --out x.doc", "needs one of the extensions");
    fails(1, "label missing.png x.doc", "needs one of the extensions");
  }

  @Test
  void stretchingKeepsTheNamesOfColumns() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "time,depth\n0,5\n1,10\n");
    succeeds("convert --stretch a.csv a.npz");
    assertThat(ArrayFiles.read(folder.resolve("a.npz"), "depth").toIntArray()).endsWith(255);
  }

  @Test
  void infoDescribesEachColumn() throws IOException {
    Files.writeString(
        folder.resolve("a.csv"), "n;x;\u001b[2Jnote\n9007199254740993;0,5;hi\n-2;;ho\n");
    assertThat(succeeds("info a.csv"))
        .contains(
            "CSV with semicolons",
            "n i64 [2], -2 to 9007199254740993, none missing",
            "x f64 [2], 0.5 to 0.5, 1 missing",
            "'hi' on line 2")
        .doesNotContain("\u001b");
    fails(1, "info a.csv b.csv", "b.csv does not exist");
  }

  @Test
  void convertKeepsValuesAndNamesUnlessToldOtherwise() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t,note,x\n1,a,-0.5\n2,b,300\n");
    fails(1, "convert a.csv a.npy", "text in the column 'note'");
    succeeds("convert --only X --only t a.csv a.npz");
    succeeds("convert a.npz b.csv");
    assertThat(folder.resolve("b.csv")).hasContent("\"x\",\"t\"\n-0.5,1\n300.0,2\n");
    fails(1, "convert b.csv b.png", "--stretch");
    fails(1, "convert --type u8 b.csv b.png", "u8 cannot hold the value 300");
    succeeds("convert --stretch b.csv b.png");
    assertThat(read("b.png").toIntArray()).containsExactly(0, 1, 255, 2);
  }

  @Test
  void smoothKnowsPicturesStacksAndTables() throws IOException {
    NdArray spike = zeros(DType.U8, 2, 5, 5).with("0, 2, 2", 90);
    save("stack.tif", spike);
    save("colour.png", spike.moveaxis(0, 2));
    succeeds("smooth stack.tif a.npy");
    succeeds("smooth colour.png b.npy");
    assertThat(read("a.npy"))
        .isEqualTo(spike.with("0, 1:4, 1:4", 10))
        .isEqualTo(read("b.npy").moveaxis(2, 0));
    succeeds("smooth --median stack.tif a.npy");
    assertThat(read("a.npy").max().getLong()).isZero();
    Files.writeString(folder.resolve("a.csv"), "a,b\n0,1\n3,\n0,5\n");
    succeeds("smooth a.csv a.csv");
    assertThat(folder.resolve("a.csv")).hasContent("\"a\",\"b\"\n1.0,1.0\n1.0,3.0\n1.0,5.0\n");
    fails(2, "smooth --sigma 1 --median a.csv b.csv", "--sigma");
  }

  @Test
  void labelFindsItsOwnThreshold() throws IOException {
    save(
        "a.png",
        full(DType.U8, 20, 9, 9).with("1:3, 1:4", 200).with("3, 4", 190).with("6:8, 6", 210));
    assertThat(succeeds("label a.png")).startsWith("2 regions above 20.");
    assertThat(succeeds("label --no-corners --min-area 2 a.png b.csv b.npy b.png"))
        .contains("1 6 1.5 2.0 1 3 1 4");
    assertThat(ArrayFiles.read(folder.resolve("b.csv"), "area")).isEqualTo(array(6L, 2L));
    assertThat(read("b.npy").getLong(7, 6)).isEqualTo(2);
    assertThat(succeeds("label --dark --threshold 20 a.png")).startsWith("1 region ");
  }

  @Test
  void matchFindsAPatch() throws IOException {
    NdArray scene = rng(1).integers(0, 256, 30, 40, 3);
    save("scene.png", scene);
    save("patch.png", scene.get("11:17, 23:31"));
    assertThat(succeeds("match scene.png patch.png heat.png"))
        .startsWith("row 11, column 23, score 1.000");
    assertThat(succeeds("match --similarity squared_difference scene.png patch.png"))
        .startsWith("row 11, column 23");
    assertThat(read("heat.png").shape()).containsExactly(25, 33, 3);
  }

  @Test
  void solveWritesOnlyAnAnswer() throws IOException {
    save("a.mtx", array(4.0, 1, 2, 3).reshape(2, 2));
    Files.writeString(folder.resolve("b.csv"), "load\n6\n8\n");
    assertThat(succeeds("solve a.mtx b.csv -o x.npy")).startsWith("BiCGSTAB converged");
    assertThat(allclose(read("x.npy"), array(1.0, 2))).isTrue();
    save("a.mtx", ones(2, 2));
    fails(1, "solve a.mtx b.csv -o y.npy", "did not converge");
    assertThat(folder.resolve("y.npy")).doesNotExist();
    fails(1, "solve a.mtx a.mtx", "not the 2 values of b");
  }

  private String example(String name, String arguments) {
    return "run "
        + Launcher.ROOT.resolve("examples/" + name + ".p3l")
        + " "
        + arguments.replace("~", folder.toString());
  }

  @Test
  void theP3lExamplesAgreeWithTheArrayApi() throws IOException {
    NdArray picture = rng(1).integers(0, 256, 30, 40).astype(DType.U8);
    save("a.png", picture.expandDims(2).tile(1, 1, 3));
    succeeds(example("smooth", "--in a=~/a.png --out b=~/b.png"));
    assertThat(read("b.png"))
        .isEqualTo(round(picture.window(3, 3).border(Border.NEAREST).mean()).astype(DType.U8));
    save("world.png", zeros(DType.U8, 5, 6).with("1, 1:3", 255).with("2, 1", 255));
    succeeds(example("life", "--in a=~/world.png --out b=~/end.png"));
    assertThat(read("end.png")).isEqualTo(zeros(DType.U8, 5, 6).with("1:3, 1:3", 1));
    save("t.npy", picture.transpose());
    succeeds(example("matmul", "--in a=~/a.png --in b=~/t.npy --out c=~/c.npy"));
    assertThat(read("c.npy")).isEqualTo(picture.astype(DType.F32).matmul(picture.transpose()));
    save("x.csv", arange(1000).plus(0.5).div(1000));
    assertThat(succeeds(example("pi", "--in x=~/x.csv"))).startsWith("pi = 3.14159");
    assertThat(succeeds(example("pi", "--main divide --in sum=1 --in count=8")))
        .isEqualTo("mean = 0.125\n");
    fails(2, example("pi", "--in y=1"), "one input among double x[n]");
    assertThat(lockstep(example("pi", "--main divide --in sum=1 --in count=9999999999")).err())
        .contains("pi.p3l:9:27: int count cannot be", "^");
  }

  @Test
  void aPatternMakesAStreamWhoseOutputsStayApart() throws IOException {
    Files.createDirectory(folder.resolve("in"));
    for (String name : List.of("a.png", "a.pgm", "b.png", ".hidden.png")) {
      save("in/" + name, full(DType.U8, 0, 4, 4).with("1, 1", name.codePointAt(0)));
    }
    assertThat(succeeds(example("edges", "--in a=~/in/*.p* --out b=~/out/*.npy")).lines())
        .hasSize(3)
        .allMatch(line -> line.contains(": strength = "));
    succeeds(example("edges", "--in a=~/in/*.png --out b=~/out/edge.tif"));
    succeeds(example("edges", "--in a=~/**/b.png --out b=~/out/"));
    assertThat(folder.resolve("out").toFile().list())
        .containsOnly("a.png.npy", "a.pgm.npy", "b.png.npy", "edge-a.tif", "edge-b.tif", "in");
    assertThat(read("out/edge-b.tif").getLong(1, 2)).isEqualTo('b');
    fails(1, example("edges", "--in a=~/in/*.png --out b=~/in/"), "would overwrite an input");
    fails(
        1,
        example("life", "--main life_step --in a=~/in/*.png --out b=~/x/ --out ch=~/x/"),
        "another output");
    fails(1, example("edges", "--in a=~/in/*.gif"), "no file matches");
    Files.writeString(folder.resolve("in/c.png"), "no picture");
    fails(
        1, example("edges", "--in a=~/in/*.png --out b=~/out/"), "c.png is in none of the formats");
  }

  @Test
  void helpVersionAndCompletion() {
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      assertThat(succeeds(command + " --help").split("Examples:", 2)[1])
          .contains("lockstep " + command);
    }
    assertThat(succeeds("--version")).startsWith("lockstep ");
    assertThat(succeeds("completion")).contains("--min-area", "--profile");
    fails(2, "lable", "did you mean label?");
    fails(2, "info", "see lockstep info --help");
    assertThat(lockstep("info --stack-trace none.npy").err()).contains("InfoCommand.call");
  }
}
