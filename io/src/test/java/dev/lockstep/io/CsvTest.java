package dev.lockstep.io;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.concatenate;
import static dev.lockstep.Lockstep.ones;
import static dev.lockstep.Lockstep.rng;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lockstep.NdArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final NdArray CLEAN = array(0.5, 1234.25, 3, 1.5, Double.NaN, -7).reshape(2, 3);

  @TempDir Path folder;

  private Path file(String text) throws IOException {
    return Files.writeString(folder.resolve("table.CSV"), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "time,depth,count\n0.5,1234.25,3\n1.5,,-7\n",
        "\ufeffTime , DEPTH,Count\r\n0.5, 1234.25, 3\r\n\r\n   \r\n1.5, n/a, -7",
        "time,depth,count\r5e-1,1.23425E+03,+3\r1.5,#N/A,\u22127\r",
        "time;depth;count;\n0,5;1234,25;3;\n1,5;;-7;\n;;;\n",
        "time\tdepth\tcount\n0.5\t1234.25\t3\n1.5\t\t-7\n",
        "time|depth|count\n0.5|1234.25|3\n1.5|NULL|-7\n",
        "# time depth count\n  0.5  1234.25\t3\n# a pause, of an hour\n  1.5      nan  -7\n",
        "\"time\",\"depth\",\"count\"\n\"0,5\",\"1234,25\",\"3\"\n\"1,5\",\"\",\"-7\"\n",
        "A survey,,\n,,\nValues,,\ntime,depth,count\n(s),(m),-\n0.5,1234.25,3\n1.5,,-7\n",
        "sep=,\n# Exported: 2021\nRows,2\n\ntime,depth,count\n0.5,1234.25,3\n1.5,,-7\nTotal,1234.25,-4\n",
        "```csv\ntime,depth,count\n0.5,1234.25,3\n1.5,,-7\n```\n",
      })
  void aTableAsPeopleSaveItIsTheCleanOne(String text) throws IOException {
    assertThat(ArrayFiles.read(file(text))).isEqualTo(CLEAN);
    assertThat(ArrayFiles.read(file(text), "count")).isEqualTo(array(3L, -7L));
    assertThat(ArrayFiles.open(file(text), "depth", "time").array())
        .isEqualTo(CLEAN.get(":, 1::-1"));
  }

  @Test
  void aSpreadsheetsUnicodeTextIsRead() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("a.txt"), "é\tb\r\n1\t2\r\nTotal\t2\r\n", StandardCharsets.UTF_16);
    assertThat(ArrayFiles.read(file, "é")).isEqualTo(array(1L));
  }

  @Test
  void aHeaderIsToldFromData() throws IOException {
    Map.of(
            "1,2\n3,4\n", List.of("0", "1"),
            "Title\n\n1,2.5\n3,4\n", List.of("0", "1"),
            "5.1,3.5,setosa\n4.9,3,setosa\n", List.of("0", "1", "2"),
            "country,1960,1961\nAruba,4.8,4.6\nChad,6,6.1\n", List.of("country", "1960", "1961"),
            "time,400.5,401\n1,2,3\n2,5,4\n", List.of("time", "400.5", "401"),
            ",0,1\n0,0.5,2\n1,3,4\n", List.of("0", "0.1", "1"),
            "0,1,2\n0.5,2.5,1.5\n1.5,3,4\n", List.of("0", "1", "2"),
            "\"a\" \"b\"\n\"x\" 1.5 2\n\"y\" 3.5 4\n", List.of("0", "a", "b"),
            "name,v\n# of cats,3\ndogs,4\n", List.of("name", "v"),
            "a,a,\n1,2,3\n4,5,6\n", List.of("a", "a.1", "2"))
        .forEach((text, names) -> {
          try {
            Contents table = ArrayFiles.open(file(text));
            assertThat(table.names()).as(text).isEqualTo(names);
            assertThat(table.get(names.get(1)).array().size()).as(text).isEqualTo(2);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    for (String text :
        List.of(
            "Measured on Monday\n1 2\n3 4",
            "% x y\n1 2\n3 4",
            "#note\n1 2\n3 4",
            "nan nan\n1 2",
            "a,b\n1,\t2\n3,\t4")) {
      assertThat(ArrayFiles.read(file(text)).shape()).as(text).containsExactly(2, 2);
    }
    assertThat(ArrayFiles.read(file("Ann,1800\nBob,2500"), "1").size()).isEqualTo(2);
    assertThat(ArrayFiles.read(file("a,b\n")).shape()).containsExactly(0, 2);
    assertThat(ArrayFiles.read(file("x\n1\n\"\"\n\n2\n"), "x")).isEqualTo(array(1, Double.NaN, 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          name,x/ann,1/bob,2 => text in the column 'name': 'ann' on line 2
          a,b/about 1,2/3,4 => 'about 1' on line 2
          a,b/#DIV!,2/3,4 => '#DIV!' on line 2
          x 1,2/3,4/5,6 => 'x 1' on line 1
          land,gdp/USA,-/FRA,3/DEU,4 => 'USA' on line 2
          x,y/ND,ND/3,4/5,6 => 'ND' on line 2
          t,c,c/0,OVER,LOW/1,2,3/2,3,4 => 'OVER' on line 2
          id,tags/1,10;20/2,11;21 => column 'tags'
          label,pixels/0,70 71 72/1,70 71 72 => column 'pixels'
          Jahr;Umsatz/2020;1.200/2021;950 => '1.200' on line 2
          Jahr;Umsatz/2020;1,200/2021;950 => '1,200' on line 2
          a,b/1,2/####,3/4,5/6,7 => '####' on line 3
          id/89014103211118510721 => too large for i64
          a/1/5f => '5f' on line 3
          a,b/1,"1,200"/2,3 => none between thousands
          a;b/0,5;1.200/1;3 => '1.200' on line 2
          x/1,5/2,7 => 1 cells on line 1 and 2 on line 2
          a,b,c/1,2,3/4,5,6/7,8 => 2 cells on line 4, and 3 columns
          a,b/1,2/3,4/5,6,7 => 3 cells on line 4, and 2 columns
          a,b/1,2/3,"4/5,6 => Unclosed quoted field
          id,x/9007199254740993,0.5 => read it by its name
          id,x/9007199254740993,1/,2 => fill its empty cells
          """)
  void whatIsFaultyOrAmbiguousIsNamed(String lines, String message) {
    assertThatThrownBy(() -> ArrayFiles.read(file(lines.replace('/', '\n'))))
        .isInstanceOf(ArrayFileException.class)
        .hasMessageContaining(message);
  }

  @Test
  void eachColumnHasItsOwnTypeAndExactValues() throws IOException {
    Contents table =
        ArrayFiles.open(
            file(
                """
                id,x,ok,note
                9007199254740993,0.00000000000000001234,TRUE,"a, b"
                -9223372036854775807,-inf,false,
                9223372036854775806,-0,true,c
                """));
    assertThat(table.get("id").array())
        .isEqualTo(array(9007199254740993L, -Long.MAX_VALUE, Long.MAX_VALUE - 1));
    assertThat(table.get("x").array().toDoubleArray())
        .containsExactly(1.234e-17, Double.NEGATIVE_INFINITY, -0.0);
    assertThat(table.get("ok").array()).isEqualTo(array(true, false, true));
    assertThat(ArrayFiles.read(file("1,9007199254740993")))
        .isEqualTo(array(1, 9007199254740993L).reshape(1, 2));
  }

  @Test
  void decimalsAreRoundedAsJavaRoundsThem() {
    Random random = new Random(1);
    CsvCell cell = new CsvCell();
    for (int i = 0; i < 200_000; i++) {
      double x = random.nextGaussian() * Math.pow(10, random.nextInt(-8, 22));
      // Half lie next to the middle between two doubles.
      BigDecimal exact = new BigDecimal(x).add(new BigDecimal(i % 2 * Math.ulp(x) / 2));
      BigDecimal rounded = exact.round(new MathContext(random.nextInt(10, 22)));
      String text = i % 3 == 0 ? rounded.toPlainString() : rounded.toString();
      cell.read(text, false);
      if (cell.value != Double.parseDouble(text)) {
        assertThat(cell.value).as(text).isEqualTo(Double.parseDouble(text));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "\"a\n1,2,b\n\""})
  void aLongTableIsCutIntoBlocksWithoutLosingARowOrALineNumber(String note) throws IOException {
    StringBuilder text = new StringBuilder("n,big,note\n");
    int rows = 80_000;
    for (int row = 0; row < rows; row++) {
      text.append(
          row + "," + (row + (1L << 60)) + "," + note + (row % 999 == 0 ? "\r\n\r\n" : "\n"));
    }
    assertThat(ArrayFiles.read(file(text.toString()), "big").equals(arange(rows).plus(1L << 60)))
        .isTrue();
    long line = text.toString().lines().count() + 1;
    assertThatThrownBy(() -> ArrayFiles.read(file(text + "x,1,a\n"), "n"))
        .hasMessageContaining("'x' on line " + line);
    assertThatThrownBy(() -> ArrayFiles.read(file(text + "1\n"), "n"))
        .hasMessageContaining("1 cells on line " + line);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.csv", "a.tsv"})
  void whatIsWrittenReadsBackAndIsNoFormula(String name) throws IOException {
    Path file = folder.resolve(name);
    NdArray matrix = concatenate(List.of(rng(1).standardNormal(100_000, 3), CLEAN), 0);
    ArrayFiles.write(file, matrix);
    assertThat(ArrayFiles.read(file).equals(matrix)).isTrue();

    for (List<String> names :
        List.of(List.of("1", "2"), List.of("=1+1", "@a", "-b", "+c", "d;=e", "'=f", "g\"\nh"))) {
      SequencedMap<String, NdArray> columns = new LinkedHashMap<>();
      names.forEach(column -> columns.put(column, arange(2).plus(columns.size())));
      ArrayFiles.write(file, columns);
      assertThat(Files.readString(file)).doesNotContainPattern("[\";][-=+@]");
      assertThat(ArrayFiles.open(file).names()).isEqualTo(names);
      assertThat(ArrayFiles.read(file, names.get(1))).isEqualTo(arange(1, 3));
    }
    assertThatThrownBy(() -> ArrayFiles.write(file, Map.of("a", ones(2), "b", ones(3))))
        .hasMessageContaining("columns of one length");
  }
}
