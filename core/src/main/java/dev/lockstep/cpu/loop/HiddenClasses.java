package dev.lockstep.cpu.loop;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;

/** Defines classes of one method, which the JVM unloads once nothing refers to them. */
final class HiddenClasses {
  private static final int MAX_INLINED_BYTES = 325;

  private HiddenClasses() {}

  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  /** An instance of a new class that implements the method {@code run} of {@code contract}. */
  static <T> T implement(
      Class<T> contract, String name, MethodTypeDesc type, Consumer<CodeBuilder> code) {
    byte[] bytes =
        ClassFile.of()
            .build(
                ClassDesc.of(HiddenClasses.class.getPackageName(), name),
                builder ->
                    builder
                        .withInterfaceSymbols(describe(contract))
                        .withMethodBody(
                            "run",
                            type,
                            ClassFile.ACC_PUBLIC,
                            code.andThen(HiddenClasses::tooLongToInline))
                        .withMethodBody(
                            ConstantDescs.INIT_NAME,
                            ConstantDescs.MTD_void,
                            ClassFile.ACC_PUBLIC,
                            HiddenClasses::constructor));
    try {
      Class<?> defined = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
      return contract.cast(defined.getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load a generated " + name, e);
    }
  }

  /**
   * Inlined into a template, a loop would be compiled again with every change there, and less well.
   * HotSpot goes by bytecode length, so the method gets a tail that never runs.
   */
  private static void tooLongToInline(CodeBuilder code) {
    for (int i = 0; i < MAX_INLINED_BYTES; i++) {
      code.nop();
    }
  }

  private static void constructor(CodeBuilder code) {
    code.aload(0)
        .invokespecial(ConstantDescs.CD_Object, ConstantDescs.INIT_NAME, ConstantDescs.MTD_void)
        .return_();
  }
}
