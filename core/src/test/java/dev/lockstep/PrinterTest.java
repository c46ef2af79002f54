package dev.lockstep;

import static dev.lockstep.Lockstep.arange;
import static dev.lockstep.Lockstep.array;
import static dev.lockstep.Lockstep.linspace;
import static dev.lockstep.Lockstep.scalar;
import static dev.lockstep.Lockstep.zeros;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PrinterTest {
  @Test
  void printsAsNumPyDoes() {
    assertThat(array(1.5, -20, 0.125)).hasToString("[  1.5   -20.      0.125]");
    assertThat(array(0.1f, 1 / 3f)).hasToString("[0.1        0.33333334]");
    assertThat(array(1e-5, 1, Double.NaN)).hasToString("[1.e-05 1.e+00    nan]");
    assertThat(array(1.0, 2500.5, -1e100)).hasToString("[ 1.0000e+000  2.5005e+003 -1.0000e+100]");
    assertThat(array(Math.PI, -0.0, -1 / 0.0)).hasToString("[ 3.14159265 -0.                -inf]");
    assertThat(array(1 / 3f, 1e-5f)).hasToString("[3.3333334e-01 9.9999997e-06]");
    assertThat(array(true, false)).hasToString("[ True False]");
    assertThat(arange(-4, 8).reshape(2, 2, 3))
        .hasToString("[[[-4 -3 -2]\n  [-1  0  1]]\n\n [[ 2  3  4]\n  [ 5  6  7]]]");
    assertThat(arange(30).times(100))
        .hasToString(
            "[   0  100  200  300  400  500  600  700  800  900 1000 1100 1200 1300\n 1400 1500 1600 1700 1800 1900 2000 2100 2200 2300 2400 2500 2600 2700\n 2800 2900]");
    assertThat(arange(2000).reshape(40, 50))
        .hasToString(
            "[[   0    1    2 ...   47   48   49]\n [  50   51   52 ...   97   98   99]\n [ 100  101  102 ...  147  148  149]\n ...\n [1850 1851 1852 ... 1897 1898 1899]\n [1900 1901 1902 ... 1947 1948 1949]\n [1950 1951 1952 ... 1997 1998 1999]]");
    assertThat(linspace(0, 1, 14).reshape(2, 7))
        .hasToString(
            "[[0.         0.07692308 0.15384615 0.23076923 0.30769231 0.38461538\n  0.46153846]\n [0.53846154 0.61538462 0.69230769 0.76923077 0.84615385 0.92307692\n  1.        ]]");
    assertThat(linspace(0, 1, 5000))
        .hasToString(
            "[0.00000000e+00 2.00040008e-04 4.00080016e-04 ... 9.99599920e-01\n 9.99799960e-01 1.00000000e+00]");
    assertThat(scalar(3.0)).hasToString("3.0");
    assertThat(scalar(1e-7)).hasToString("1e-07");
    assertThat(zeros(0, 3)).hasToString("[]");
  }

  @Test
  void aHugeLazyArrayComputesOnlyItsEdges() {
    assertThat(arange(1L << 40).rem(10)).hasToString("[0 1 2 ... 3 4 5]");
  }
}
