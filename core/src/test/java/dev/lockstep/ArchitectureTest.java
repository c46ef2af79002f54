package dev.lockstep;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lockstep");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(CORE);
  }

  @Test
  void onlyTheEngineKnowsItIsTheCpu() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.lockstep.cpu..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.lockstep.cpu..")
        .check(CORE);
  }

  @Test
  void theGraphKnowsNothingAboveIt() {
    classes()
        .that()
        .resideInAnyPackage("..graph", "..scalar")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("..graph", "..scalar", "java..", "org.jspecify..", "")
        .check(CORE);
  }

  @Test
  void theCoreNeedsOnlyJavaBase() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.lockstep..",
            "java.lang..",
            "java.util..",
            "java.io",
            "java.math",
            "java.net",
            "java.nio..",
            "org.jspecify..",
            "")
        .check(CORE);
  }

  @Test
  void publicNamesDoNotClashWithJavaBase() {
    List<String> exported =
        Object.class.getModule().getPackages().stream()
            .filter(Object.class.getModule()::isExported)
            .toList();
    for (var type :
        Stream.of("", ".sparse", ".skeleton")
            .flatMap(name -> CORE.getPackage("dev.lockstep" + name).getClasses().stream())
            .toList()) {
      if (java.lang.reflect.Modifier.isPublic(type.reflect().getModifiers())
          && type.isTopLevelClass()) {
        assertThat(exported)
            .as(type.getSimpleName())
            .allMatch(name ->
                Class.forName(Object.class.getModule(), name + "." + type.getSimpleName()) == null);
      }
    }
  }
}
