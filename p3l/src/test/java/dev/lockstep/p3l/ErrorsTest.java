package dev.lockstep.p3l;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorsTest {
  private static final String ABOVE =
      """
      same in(int x) out(int y) ${ y = x; /* 😀 */ }$ end add in(int x, y) out(int z) ${ z = x + y; }$ end
      map all in(int a[n][n]) out(int b[n][n]) same in(a[*i][*j]) out(b[*i][*j]) end map
      farm many in(int x) out(int y) same in(x) out(y) end farm
      """;

  /** A bar marks where the caret must be. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          f in(int x) |(int y) ${ }$ end => expected 'out', and found '('
          f in(int x) out(int y) |${ y = x; end => never closed by }$
          comp f in(int x) out(int y) same in(x) out(y) end |map => expected 'comp'
          f in(|x) out(int y) ${ }$ end => x needs a type
          f in(int |class) out(int y) ${ }$ end => a word of Java's
          f in(int x) out(int |x) ${ }$ end => the name x is taken
          f in(int x[n]) out(int y[|m]) ${ }$ end => m is not a size
          f in(int x[n]) out(int y[n|/0]) ${ }$ end => divides by zero
          f in(int x) out(int y) ${ y = |z; }$ end => cannot find symbol; symbol: variable z
          f in(double x) out(int y) ${ y = |x; }$ end => possible lossy conversion
          f in(int x) out(int y) ${ if (x > 0) y = 1; |}$ end => y might not have been initialized
          |same in(int x) out(int y) ${ }$ end => there is a module same already
          comp f in(int x) out(int y) |f in(x) out(y) end comp => no module f above
          comp f in(int x) out(int y) |add in(x) out(y) end comp => add has 2 in and 1 out
          comp f in(float x) out(int y) same in(|x) out(y) end comp => x of same is int, but this gives it float
          comp f in(int x) out(byte y) same in(x) out(|y) end comp => y is byte, but this gives it int
          comp f in(int x) out(int y) same in(|y) out(y) end comp => y has no value yet
          comp f in(int x) out(int y, |z) same in(x) out(y) end comp => nothing gives z a value
          comp f in(int x) out(int y) same in(x) out(y) same in(x) out(|y) end comp => has a value already
          comp f in(int a[n][m]) out(int b[n][m]) all in(|a) out(b) end comp => is int[n][n], but this gives it int[n][m]
          comp f in(int a[n]) out(int y) same in(a|[0]) out(y) end comp => only a map or a reduce
          map f in(int a[n]) out(int b[n]) |many in(a[*i]) out(b[*i]) end map => works on a stream
          map f in(int a[n]) out(int b[n]) same in(a[|*j]) out(b[*i]) end map => *j is not a free variable
          map f in(int a[n]) out(int b[n]) same in(a[*i]) out(b|[*i+1]) end map => an output's index is
          map f in(int a[n]) out(int b[n]) same in(|a[*i-1..*i+1]) out(b[*i]) end map => gives it int[3]
          map f in(int a[n][m]) out(int b[m][n]) same in(a|[*i][*j]) out(b[*i][*j]) end map => *i runs to m, but this axis of a to n
          map f in(int a[n][n]) out(int b[n]) same in(a[*i]|[*i]) out(b[*i]) end map => one free variable
          map f in(int a[n]) out(int b[n]) same in(|a[*i][0]) out(b[*i]) end map => cannot take 2 indices
          map f in(int a[n]) out(int b[n]) border(|edge) same in(a[*i]) out(b[*i]) end map => a border is zero
          map f in(int a[n]) out(int b[n]) border(0.5) same in(|a[*i+1]) out(b[*i]) end map => value is no int
          reduce f in(int a[n]) out(int s) add in(|a[]) out(s) end reduce => with [*] for each axis
          reduce f in(int a[n][m]) out(int s[n]) add in(a[*][]) out(|s) end reduce => gives it int[m]
          loop f in(int x) out(int y) feedback(|y=x) same in(x) out(y) times 2 end loop => goes to an input
          loop f in(int x) out(int y) feedback(x=y) same in(x) out(y) end |loop => needs until or times
          loop f in(int x) out(int y) same in(x) out(y) until |y end loop => int cannot be converted to boolean
          loop f in(int x) out(int y) same in(x) out(y) until not(|moving) end loop => cannot find symbol
          """)
  void anErrorHasItsLineColumnAndCaret(String marked, String message) {
    String line = marked.replace("|", "");
    int column = marked.indexOf('|');
    assertThatThrownBy(() -> P3lProgram.of("bad.p3l", ABOVE + line))
        .isInstanceOf(P3lException.class)
        .hasMessageContaining(message)
        .hasMessageStartingWith("bad.p3l:4:" + (column + 1) + ": ")
        .hasMessageEndingWith("\n" + line + "\n" + " ".repeat(column) + "^");
  }

  @Test
  void whatIsPastTheLimitsIsRefused() {
    String doubling =
        IntStream.range(1, 40)
            .mapToObj(i ->
                "comp f%d in(int x) out(int y) f%d in(x) out(t) f%2$d in(t) out(y) end comp\n"
                    .formatted(i, i - 1))
            .collect(Collectors.joining("", "f0 in(int x) out(int y) ${ y = x; }$ end\n", ""));
    Map.of(
            " ".repeat(1 << 21),
            "at most 1048576 characters",
            "",
            "no module",
            "f in(int x[" + "(".repeat(100_000),
            "nest at most 32",
            "f in(int x[" + "-".repeat(100_000),
            "within 100",
            doubling,
            "at most 10000 calls",
            "f in(int x) out(int y) ${ y = "
                + "(".repeat(50_000)
                + "x"
                + ")".repeat(50_000)
                + "; }$ end",
            "nests too deeply")
        .forEach((text, message) ->
            assertThatThrownBy(() -> P3lProgram.of("big.p3l", text))
                .isInstanceOf(P3lException.class)
                .hasMessageContaining(message));
  }

  @Test
  void aDamagedProgramGivesOnlyOurOwnException() {
    String[] words = LanguageTest.FIGURE_2.split("(?<=[ \\[\\](),])|(?=[\\[\\](),])", -1);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 4000; i++) {
      String[] damaged = words.clone();
      damaged[random.nextInt(words.length)] = i % 4 == 0 ? "" : words[random.nextInt(words.length)];
      try {
        Checker.check(TreeBuilder.parse("life.p3l", String.join("", damaged)));
      } catch (P3lException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(2000);
  }
}
