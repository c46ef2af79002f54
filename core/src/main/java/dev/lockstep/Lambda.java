package dev.lockstep;

import java.io.Serializable;

/**
 * The types of the lambdas that Lockstep takes, named by their arguments. A program rarely names
 * them. They are serializable because that is how the JVM tells where a lambda's bytecode is.
 *
 * <p>Those that end in {@code ToAny} may return any primitive, which is converted as by {@link
 * NdArray#astype}. Those for indices take ints and return doubles.
 */
public final class Lambda {
  private Lambda() {}

  public interface Double1 extends Serializable {
    double apply(double a);
  }

  public interface Double2 extends Serializable {
    double apply(double a, double b);
  }

  public interface Double3 extends Serializable {
    double apply(double a, double b, double c);
  }

  public interface Double4 extends Serializable {
    double apply(double a, double b, double c, double d);
  }

  public interface Double1ToAny extends Serializable {
    Object apply(double a);
  }

  public interface Double2ToAny extends Serializable {
    Object apply(double a, double b);
  }

  public interface Double3ToAny extends Serializable {
    Object apply(double a, double b, double c);
  }

  public interface Double4ToAny extends Serializable {
    Object apply(double a, double b, double c, double d);
  }

  public interface Float1 extends Serializable {
    float apply(float a);
  }

  public interface Float2 extends Serializable {
    float apply(float a, float b);
  }

  public interface Float3 extends Serializable {
    float apply(float a, float b, float c);
  }

  public interface Float4 extends Serializable {
    float apply(float a, float b, float c, float d);
  }

  public interface Float1ToAny extends Serializable {
    Object apply(float a);
  }

  public interface Float2ToAny extends Serializable {
    Object apply(float a, float b);
  }

  public interface Float3ToAny extends Serializable {
    Object apply(float a, float b, float c);
  }

  public interface Float4ToAny extends Serializable {
    Object apply(float a, float b, float c, float d);
  }

  public interface Int1 extends Serializable {
    int apply(int a);
  }

  public interface Int2 extends Serializable {
    int apply(int a, int b);
  }

  public interface Int3 extends Serializable {
    int apply(int a, int b, int c);
  }

  public interface Int4 extends Serializable {
    int apply(int a, int b, int c, int d);
  }

  public interface Int1ToAny extends Serializable {
    Object apply(int a);
  }

  public interface Int2ToAny extends Serializable {
    Object apply(int a, int b);
  }

  public interface Int3ToAny extends Serializable {
    Object apply(int a, int b, int c);
  }

  public interface Int4ToAny extends Serializable {
    Object apply(int a, int b, int c, int d);
  }

  public interface Long1 extends Serializable {
    long apply(long a);
  }

  public interface Long2 extends Serializable {
    long apply(long a, long b);
  }

  public interface Long3 extends Serializable {
    long apply(long a, long b, long c);
  }

  public interface Long4 extends Serializable {
    long apply(long a, long b, long c, long d);
  }

  public interface Long1ToAny extends Serializable {
    Object apply(long a);
  }

  public interface Long2ToAny extends Serializable {
    Object apply(long a, long b);
  }

  public interface Long3ToAny extends Serializable {
    Object apply(long a, long b, long c);
  }

  public interface Long4ToAny extends Serializable {
    Object apply(long a, long b, long c, long d);
  }

  /** An operator on tuples. */
  public interface Records<R extends Record> extends Serializable {
    R apply(R a, R b);
  }

  public interface RecordToRecord<A extends Record, R extends Record> extends Serializable {
    R apply(A a);
  }

  public interface Index1 extends Serializable {
    double apply(int i);
  }

  public interface Index2 extends Serializable {
    double apply(int i, int j);
  }

  public interface Index3 extends Serializable {
    double apply(int i, int j, int k);
  }

  public interface Index4 extends Serializable {
    double apply(int i, int j, int k, int l);
  }

  public interface Stencil extends Serializable {
    double apply(Neighbours around);
  }

  public interface FloatStencil extends Serializable {
    float apply(Neighbours.OfFloat around);
  }

  public interface IntStencil extends Serializable {
    int apply(Neighbours.OfInt around);
  }

  public interface LongStencil extends Serializable {
    long apply(Neighbours.OfLong around);
  }
}
