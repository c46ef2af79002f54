package dev.lockstep.p3l;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.lockstep.Border;
import dev.lockstep.DType;
import dev.lockstep.NdArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LanguageTest {
  private static final NdArray M = arange(12).reshape(3, 4).astype(DType.I32);

  static final String FIGURE_2 =
      """
      logic_or in(bool a,b) out(bool c) ${ c = a || b; }$ end
      step in(bool sten[3][3], int i, int j) out(bool z, changed) ${
        int n = 0;
        for (int k = 0; k < 9; k++) n += sten[k / 3][k % 3] ? 1 : 0;
        z = n == 3 || n == 4 && sten[1][1]; changed = z != sten[1][1]; }$ end
      map life_step in(bool a[n][n]) out(bool b[n][n], bool ch[n][n])
        step in(a[*i-1..*i+1][*j-1..*j+1], *i, *j) out(b[*i][*j],ch[*i][*j])
      end map
      reduce is_life_moving in(bool ch[n][n]) out(bool cond)
        logic_or in(ch[*][*]) out(cond)
      end reduce
      comp game_step in(bool a[n][n]) out(bool b[n][n], bool cond)
       life_step in(a) out(b, bool c[n][n])
        is_life_moving in(c) out(cond)
      end comp
      loop game_of_life in(bool a[n][n]) out(bool b[n][n]) feedback(a=b)
       game_step in(a) out(b, bool cond)
      until not(cond)
      end loop
      """;

  private static final P3lProgram PROGRAM =
      P3lProgram.of(
          "all.p3l",
          """
          ${ static final int TEN = 10;
             int digits(int a, int b) { return TEN * a + b; } }$
          same in(int x) out(int y) ${ y = x; // A comment. }$ end
          add in(int x, y) out(int z) ${ z = x + y; }$ end
          mul in(int x, y) out(int z) ${ z = y * x; }$ end
          body in(int a, b[n], c[n], j) out(int d) ${ d = digits(a, j); for (int k = 0; k < n; k++) d += b[k] * c[k]; }$ end
          map foo in(int a[n][m], int b[n], int c[n][m]) out(int d[n][m])
            body in(a[*i][*j], b[], c[][*j], *j) out(d[*i][*j])
          end map
          map turn in(int a[n][m]) out(int b[m][n]) same in(a[n-1-*i][*j]) out(b[*j][*i]) end map
          map thin in(int a[n][m]) out(int b[(m+1)/2]) border(-7) add in(a[1][2 * *j], a[n][*j]) out(b[*j]) end map
          reduce sum in(int x[n][m]) out(int s) add in(x[*][*]) out(s) end reduce
          reduce columns in(int x[n][m]) out(long s[m]) add in(x[*][]) out(s) end reduce
          map box in(int a[n][m]) out(int b[n][m]) border(wrap) sum in(a[*i...*i+1][*j-2..*j+2]) out(b[*i][*j]) end map
          best in(int v, k, w, l) out(int top, at) ${ boolean first = v > w || v == w && k < l; top = first ? v : w; at = first ? k : l; }$ end
          reduce argmax in(int v[n][m], k[n][m]) out(int top[n], at[n]) best in(v[][*], k[][*]) out(top, at) end reduce
          map plus in(int u[k], v[k]) out(int w[k]) add in(u[*t], v[*t]) out(w[*t]) end map
          reduce rows in(int x[n][m]) out(int s[m]) plus in(x[*][]) out(s) end reduce
          map products in(int u[k], v[k]) out(int p[k]) mul in(u[*t], v[*t]) out(p[*t]) end map
          reduce total in(int p[k]) out(int s) add in(p[*]) out(s) end reduce
          comp dot in(int u[k], v[k]) out(int s) products in(u, v) out(p) total in(p) out(s) end comp
          map matmul in(int a[n][k], b[k][m]) out(int c[n][m]) dot in(a[*i][], b[][*j]) out(c[*i][*j]) end map
          sort in(int x[n]) out(int y[n]) ${ Arrays.sort(x); y = x; }$ end
          map sorted in(int a[n][m]) out(int b[n][m]) sort in(a[][*j]) out(b[][*j]) end map
          loop resorted in(int a[n][m]) out(int b[n][m]) feedback(a=b) sorted in(a) out(b) times 2 end loop
          split in(byte x) out(byte d[2]) ${ d[0] = x / 16; d[1] = x + 16; }$ end
          map nibbles in(byte a[n]) out(byte b[2][n]) split in(a[*i]) out(b[][*i]) end map
          collatz in(int x, steps) out(int y, more) ${ y = x % 2 == 0 ? x / 2 : 3 * x + 1; more = steps + 1; }$ end
          loop flight in(int x, steps, most) out(int more) feedback(x=y, steps=more)
            collatz in(x, steps) out(y, more)
          until ${ y == 1 }$ times most end loop
          map flights in(int x[n], most) out(int steps[n]) flight in(x[*i], 0, most) out(steps[*i]) end map
          divide in(int x, y) out(int z) ${
            z = x / y;
          }$ end
          farm workers in(int a[n][m]) out(int s) sum in(a) out(s) end farm
          pipe line in(int a[n][m]) out(long t, int b[m][n])
            turn in(a) out(b) workers in(b) out(s) add in(s, n) out(u) mul in(u, -2) out(t)
          end pipe
          """);

  private static NdArray call(String module, NdArray... inputs) {
    return PROGRAM.module(module).apply(inputs).getFirst();
  }

  private static NdArray ints(NdArray x) {
    return x.astype(DType.I32);
  }

  @Test
  void figure2RunsAsPrinted() {
    NdArray glider =
        zeros(DType.BOOL, 300, 300)
            .with("290:293, 290:293", array(0, 1, 0, 0, 0, 1, 1, 1, 1).reshape(3, 3).gt(0));
    NdArray end = P3lProgram.of("life.p3l", FIGURE_2).main().apply(glider).getFirst();
    assertThat(end.explain()).contains("= loop").doesNotContain("not lifted");
    assertThat(end.equals(zeros(DType.BOOL, 300, 300).with("298:, 298:", 1))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 40, 1100})
  void freeVariablesScatterBroadcastAndMulticast(int n) {
    NdArray a = ints(rng(1).integers(0, 9, n, 5));
    NdArray b = ints(rng(2).integers(0, 9, n));
    NdArray d = call("foo", a, b, a);
    assertThat(d.explain()).doesNotContain("not lifted");
    assertThat(d.equals(ints(a.times(10).plus(arange(5)).plus(b.matmul(a))))).isTrue();
  }

  @Test
  void indicesAreLinearAndMeetTheBorder() {
    assertThat(call("turn", M)).isEqualTo(M.flip(0).transpose());
    assertThat(call("thin", M)).isEqualTo(array(-3, -1));
    assertThat(call("box", M))
        .isEqualTo(ints(M.window(2, 5).offset(0, 2).border(Border.WRAP).sum()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 1001})
  void aReduceTakesChosenAxesTuplesAndArrays(int length) {
    NdArray x = ints(rng(1).integers(0, 50, length, length % 10 + 2));
    assertThat(call("columns", x)).isEqualTo(x.sum(0));
    assertThat(call("rows", x)).isEqualTo(ints(x.sum(0)));
    assertThat(
            PROGRAM
                .module("argmax")
                .apply(x.transpose(), ints(arange(length)).broadcastTo(x.shape(1), length)))
        .containsExactly(x.max(0), ints(x.argmax(0)));
  }

  @Test
  void nothingReducesOnlyWithAnIdentity() {
    assertThat(call("columns", zeros(DType.I32, 0, 2))).isEqualTo(array(0L, 0));
    assertThatThrownBy(() -> call("rows", zeros(DType.I32, 0, 2)))
        .hasMessageContaining("nothing to reduce");
  }

  @Test
  void aMapOfAReduceIsAContraction() {
    NdArray a = ints(rng(1).integers(-9, 9, 30, 40));
    NdArray c = call("matmul", a, a.transpose().eval());
    assertThat(c.explain()).contains("product of");
    assertThat(c).isEqualTo(a.matmul(a.transpose()));
  }

  @Test
  void aBodyMayGiveArrays() {
    NdArray x = ints(rng(1).integers(0, 99, 300, 7));
    assertThat(call("resorted", x).equals(x.sort(0))).isTrue();
    assertThat(call("nibbles", array(35, 250)).toIntArray()).containsExactly(2, 15, 51, 10);
  }

  @Test
  void eachVirtualProcessorLeavesALoopInItsOwnTime() {
    assertThat(call("flight", scalar(27), scalar(0), scalar(1000)).getLong()).isEqualTo(111);
    assertThat(call("flights", array(2, 27, 6), scalar(50))).isEqualTo(array(1, 50, 8));
    assertThat(call("flights", array(2, 27), scalar(0))).isEqualTo(array(0, 0));
  }

  @Test
  void aFinishedProcessorTakesNoFurtherStepAndAnEmptyArrayKeepsItsSizes() {
    P3lProgram program =
        P3lProgram.of(
            "more.p3l",
            """
            step in(int a, b) out(int c, d) ${ c = b; d = a % b; }$ end
            loop gcd in(int a, b) out(int c) feedback(a=c, b=d) step in(a, b) out(c, d) until ${ Math.abs(d) == 0 }$ end loop
            map gcds in(int a[n], b[n]) out(int c[n]) gcd in(a[*i], b[*i]) out(c[*i]) end map
            width in(int a[n][m]) out(int z) ${ z = m; }$ end
            next in(long a) out(int b) ${ b = (int) a + 1; }$ end
            loop count in(long a, int k) out(int b) feedback(a=b) next in(a) out(b) times k end loop
            find in(long t[v], x) out(int z) ${ z = List.of(Arrays.binarySearch(t, x)).getFirst(); }$ end
            map finds in(long t[v], x[n]) out(int c[n]) find in(t, x[*i]) out(c[*i]) end map
            """);
    assertThat(program.module("gcds").apply(array(12, 10, 89), array(18, 5, 55)))
        .containsExactly(array(6, 5, 1));
    assertThat(program.module("width").apply(zeros(0, 3)).getFirst().getLong()).isEqualTo(3);
    assertThat(program.module("count").apply(scalar(5), scalar(0)).getFirst().getLong())
        .isEqualTo(5);
    assertThat(program.module("finds").apply(arange(99).times(2), array(8, 9)))
        .containsExactly(array(4, -6));
  }

  @Test
  void aPipeWithAFarmGivesWhatItsCallsDo() {
    P3lModule line = PROGRAM.main();
    List<List<NdArray>> inputs =
        IntStream.range(1, 30).mapToObj(n -> List.of(ones(DType.U8, n, 2))).toList();
    List<List<NdArray>> results = new ArrayList<>();
    assertThat(line.skeleton().run(inputs, results::add).explain())
        .contains("turn: in order", "farm(sum)");
    assertThat(results)
        .isEqualTo(inputs.stream().map(each -> line.apply(each.getFirst())).toList());
    assertThat(results.getLast().getFirst().getLong()).isEqualTo(-6 * 29);
  }

  @Test
  void aBodysExceptionHasTheProgramsOwnLine() {
    Throwable thrown = catchThrowable(() -> call("divide", scalar(1), scalar(0)).eval());
    assertThat(thrown)
        .isInstanceOf(ArithmeticException.class)
        .hasStackTraceContaining("(all.p3l:34)");
  }

  @Test
  void anInputThatDoesNotFitNamesItsDeclaration() {
    assertThatThrownBy(() -> call("matmul", M, M))
        .hasMessageContaining("int b[k][m] cannot be i32 [3, 4], where n=3, k=4");
    assertThatThrownBy(() -> call("turn", M.div(2))).hasMessageContaining("with the value 0.5");
    assertThatThrownBy(() -> call("turn", M.flatten())).isInstanceOf(P3lException.class);
  }

  @Test
  void aCacheIsUsedAndMended(@TempDir Path folder) throws IOException {
    String sample = Files.readString(Path.of("../docs/p3l.md")).split("```(p3l)?", -1)[1];
    Path file = Files.writeString(folder.resolve("blur me.p3l"), sample.replace("\n", "\r\n"));
    Path cache = folder.resolve("cache");
    for (int i = 0; i < 3; i++) {
      assertThat(
              P3lProgram.load(file, cache)
                  .main()
                  .apply(array(0, 90).reshape(1, 2), scalar(2))
                  .getFirst()
                  .toIntArray())
          .containsExactly(40, 50);
      assertThat(cache.toFile().list()).hasSize(1);
      if (i == 1) {
        Files.writeString(cache.toFile().listFiles()[0].toPath(), "damaged");
      }
    }
  }
}
