package dev.lockstep.lift;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds classes, fields and the bytecode of methods. A class file is read as a resource. */
final class ClassFiles {
  /** The only classes of the JDK whose code is followed. */
  private static final Set<String> NUMERIC =
      Set.of(
          "Math",
          "StrictMath",
          "FdLibm",
          "Double",
          "Float",
          "Long",
          "Integer",
          "Short",
          "Byte",
          "Character",
          "Boolean",
          "Objects",
          "Preconditions");

  private final Map<Class<?>, ClassModel> models = new HashMap<>();
  private final Map<MethodModel, Bytecode> methods = new HashMap<>();
  private final Map<Class<?>, ByteBuffer> changeable = new HashMap<>();

  /** The class files that can be replaced while their classes live, as they were when read. */
  record Versions(Map<Class<?>, ByteBuffer> files) {
    boolean areCurrent() {
      return files.isEmpty()
          || files.entrySet().stream()
              .allMatch(file -> file.getValue().equals(ByteBuffer.wrap(bytesOf(file.getKey()))));
    }
  }

  Versions versions() {
    return new Versions(Map.copyOf(changeable));
  }

  static boolean isPlatform(Class<?> type) {
    return type.getClassLoader() == null
        || type.getClassLoader().equals(ClassLoader.getPlatformClassLoader());
  }

  static boolean isNumeric(Class<?> type) {
    return type.getModule().equals(Object.class.getModule())
        && NUMERIC.contains(type.getNestHost().getSimpleName());
  }

  static Class<?> load(ClassDesc type, Class<?> context) {
    try {
      return MethodType.fromMethodDescriptorString(
              "()" + type.descriptorString(), context.getClassLoader())
          .returnType();
    } catch (TypeNotPresentException | LinkageError e) {
      throw new Unliftable("the class " + type.displayName() + " cannot be loaded");
    }
  }

  static MethodTypeDesc typeOf(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes())
        .describeConstable()
        .orElseThrow();
  }

  /** A class and all its supertypes, in the order in which the JVM looks for a method. */
  private static List<Class<?>> lineage(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      all.add(each);
    }
    List<Class<?>> interfaces = new ArrayList<>();
    all.forEach(each -> addInterfaces(each, interfaces));
    all.addAll(interfaces.reversed());
    return all;
  }

  /** Adds each after all that it extends. */
  private static void addInterfaces(Class<?> type, List<Class<?>> found) {
    for (Class<?> implemented : type.getInterfaces()) {
      if (!found.contains(implemented)) {
        addInterfaces(implemented, found);
        found.add(implemented);
      }
    }
  }

  /** Unlike a method, a field is sought in the interfaces before the superclass. */
  static Optional<Field> field(Class<?> owner, String name, ClassDesc type) {
    Stream<Field> own =
        Stream.of(owner.getDeclaredFields())
            .filter(field ->
                field.getName().equals(name)
                    && field.getType().descriptorString().equals(type.descriptorString()));
    Stream<Class<?>> above =
        Stream.concat(Stream.of(owner.getInterfaces()), Stream.ofNullable(owner.getSuperclass()));
    return own.findFirst()
        .or(() -> above.flatMap(parent -> field(parent, name, type).stream()).findFirst());
  }

  /** Java would do so on its way in, and an initialiser may fill a table elsewhere. */
  private static void initialise(Class<?> type) {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new Unliftable("the class " + type.getName() + " cannot be initialised: " + e);
    }
  }

  static List<Field> instanceFields(Class<?> type) {
    return lineage(type).stream()
        .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()))
        .toList();
  }

  private record Found(Class<?> owner, MethodModel method) {
    boolean has(AccessFlag flag) {
      return method.flags().has(flag);
    }
  }

  private Found find(Class<?> start, String name, MethodTypeDesc type) {
    for (Class<?> owner : lineage(start)) {
      if (owner.isArray() || Lambdas.isSerializableLambda(owner)) {
        continue;
      }
      if (owner.isHidden()) {
        throw new Unliftable("a function that is not Serializable does not show its code");
      }
      for (MethodModel method : model(owner).methods()) {
        if (method.methodName().equalsString(name) && method.methodTypeSymbol().equals(type)) {
          return new Found(owner, method);
        }
      }
    }
    throw new Unliftable("the method " + name + " cannot be found");
  }

  boolean isAbstract(Class<?> owner, String name, MethodTypeDesc type) {
    return find(owner, name, type).has(AccessFlag.ABSTRACT);
  }

  Bytecode method(Class<?> owner, String name, MethodTypeDesc type) {
    return code(find(owner, name, type));
  }

  /** The method that a virtual call on an instance of {@code actual} runs. */
  Bytecode dispatch(Class<?> owner, Class<?> actual, String name, MethodTypeDesc type) {
    Found declared = find(owner, name, type);
    if (declared.has(AccessFlag.PRIVATE)) {
      return code(declared);
    }
    Found selected = find(actual, name, type);
    boolean overrides =
        declared.has(AccessFlag.PUBLIC)
            || declared.has(AccessFlag.PROTECTED)
            || selected.owner().getPackage().equals(declared.owner().getPackage());
    if (!overrides || selected.has(AccessFlag.PRIVATE) || selected.has(AccessFlag.STATIC)) {
      throw new Unliftable("another method of the same name hides the one that is called");
    }
    return code(selected);
  }

  private Bytecode code(Found found) {
    if (isPlatform(found.owner()) && !isNumeric(found.owner())) {
      throw new Unliftable("this method of the JDK has no vector form");
    }
    if (found.has(AccessFlag.SYNCHRONIZED)) {
      throw new Unliftable("the method is synchronized");
    }
    initialise(found.owner());
    String file =
        model(found.owner())
            .findAttribute(Attributes.sourceFile())
            .map(source -> source.sourceFile().stringValue())
            .orElse(found.owner().getName());
    return methods.computeIfAbsent(
        found.method(),
        method ->
            new Bytecode(
                found.owner(),
                file,
                method
                    .findAttribute(Attributes.code())
                    .orElseThrow(() -> new Unliftable("the method is native"))));
  }

  private ClassModel model(Class<?> type) {
    return models.computeIfAbsent(
        type,
        _ -> {
          byte[] bytes = bytesOf(type);
          // JShell redefines a method in place when it is typed again.
          if (type.getPackageName().equals("REPL")) {
            changeable.put(type, ByteBuffer.wrap(bytes));
          }
          return ClassFile.of().parse(bytes);
        });
  }

  private static byte[] bytesOf(Class<?> type) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (in == null) {
        throw new Unliftable("the loader of " + type.getName() + " does not give its class file");
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new Unliftable(
          "the class file of " + type.getName() + " cannot be read: " + e.getMessage());
    }
  }
}
