package dev.lockstep.lift;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.invoke.SerializedLambda;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens and rebuilds serializable lambdas. Object streams do it without reflection on the user's
 * classes, so it works in modules that open nothing. No captured value is ever written.
 */
final class Lambdas {
  private Lambdas() {}

  static boolean isSerializableLambda(Class<?> type) {
    return type.isHidden() && Serializable.class.isAssignableFrom(type);
  }

  static SerializedLambda open(Object lambda) {
    try (Interceptor stream = new Interceptor()) {
      stream.writeObject(lambda);
      if (stream.seen instanceof SerializedLambda opened) {
        return opened;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    throw new Unliftable("the function is generated code that does not tell its parts");
  }

  private static final class Interceptor extends ObjectOutputStream {
    @Nullable Object seen;

    Interceptor() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected @Nullable Object replaceObject(Object replacement) {
      seen = replacement;
      return null;
    }
  }

  /** The same lambda with a copy of each primitive array that it captured, made now if need be. */
  static Object withArraysCopied(Object lambda, IdentityHashMap<Object, Object> copies) {
    if (!isSerializableLambda(lambda.getClass())) {
      return lambda;
    }
    SerializedLambda opened = open(lambda);
    @Nullable Object[] captured = new Object[opened.getCapturedArgCount()];
    Arrays.setAll(captured, opened::getCapturedArg);
    if (Arrays.stream(captured).noneMatch(Tables::holdsPrimitives)) {
      return lambda;
    }
    Arrays.setAll(
        captured,
        i -> Tables.holdsPrimitives(captured[i]) ? Tables.copy(captured[i], copies) : captured[i]);
    try {
      return rebuilt(opened, lambda.getClass().getClassLoader(), captured);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot copy the arrays that a lambda captured", e);
    }
  }

  /** Stands for a captured value on its way through the stream. */
  private record Token(int index) implements Serializable {}

  private static Object rebuilt(
      SerializedLambda opened, ClassLoader loader, @Nullable Object[] captured)
      throws IOException, ClassNotFoundException {
    Class<?> maker = Class.forName(opened.getCapturingClass().replace('/', '.'), false, loader);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(
          new SerializedLambda(
              maker,
              opened.getFunctionalInterfaceClass(),
              opened.getFunctionalInterfaceMethodName(),
              opened.getFunctionalInterfaceMethodSignature(),
              opened.getImplMethodKind(),
              opened.getImplClass(),
              opened.getImplMethodName(),
              opened.getImplMethodSignature(),
              opened.getInstantiatedMethodType(),
              IntStream.range(0, captured.length).mapToObj(Token::new).toArray()));
    }
    try (ObjectInputStream in = new Restorer(bytes.toByteArray(), maker, captured)) {
      return in.readObject();
    }
  }

  private static final class Restorer extends ObjectInputStream {
    private final Class<?> maker;
    private final @Nullable Object[] captured;

    Restorer(byte[] bytes, Class<?> maker, @Nullable Object[] captured) throws IOException {
      super(new ByteArrayInputStream(bytes));
      this.maker = maker;
      this.captured = captured;
      enableResolveObject(true);
      // The bytes were written a moment ago, so a filter against foreign streams has no part here.
      setObjectInputFilter(_ -> ObjectInputFilter.Status.ALLOWED);
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass type)
        throws IOException, ClassNotFoundException {
      return type.getName().equals(maker.getName()) ? maker : super.resolveClass(type);
    }

    @Override
    protected @Nullable Object resolveObject(Object read) {
      return read instanceof Token token ? captured[token.index()] : read;
    }
  }
}
