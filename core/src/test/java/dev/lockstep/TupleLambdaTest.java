package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lockstep.lift.Contract;
import dev.lockstep.lift.Form;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lifter's general form: small arrays and records in, several results out. */
class TupleLambdaTest {
  record Verdict(boolean alive, int neighbours) {}

  interface Rule extends Serializable {
    Verdict apply(boolean[][] cells, int least);
  }

  private static Verdict life(boolean[][] cells, int least) {
    int neighbours = cells[1][1] ? -1 : 0;
    for (boolean[] row : cells) {
      for (boolean cell : row) {
        neighbours += cell ? 1 : 0;
      }
    }
    return new Verdict(neighbours == 3 || (cells[1][1] && neighbours == least), neighbours);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNeighbourhoodToARecord(boolean lifts) {
    Form cells =
        Form.array(boolean[][].class, 3, Form.array(boolean[].class, 3, Form.of(boolean.class)));
    Contract contract =
        new Contract(
            Rule.class.getMethods()[0], List.of(cells, Form.of(int.class)), Form.of(Verdict.class));
    Rule rule = lifts ? TupleLambdaTest::life : (a, b) -> List.of(life(a, b)).getFirst();
    NdArray patterns = arange(512);
    List<NdArray> operands = new ArrayList<>();
    for (int bit = 0; bit < 9; bit++) {
      operands.add(patterns.shr(bit).and(1).astype(DType.BOOL));
    }
    operands.add(array(2));
    List<NdArray> results = Mapping.apply("rule", rule, contract, operands);
    assertThat(results.getFirst().explain().contains("not lifted")).isEqualTo(!lifts);
    for (int pattern = 0; pattern < 512; pattern++) {
      int neighbours = Integer.bitCount(pattern & ~16);
      assertThat(results.get(1).getLong(pattern)).isEqualTo(neighbours);
      assertThat(results.get(0).getBoolean(pattern))
          .isEqualTo(neighbours == 3 || (neighbours == 2 && (pattern & 16) != 0));
    }
  }
}
