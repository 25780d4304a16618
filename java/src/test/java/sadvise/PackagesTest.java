package sadvise;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the packages to the design in docs/architecture.md. */
class PackagesTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("sadvise");
    private static final String[] CORE = Stream.of(
                    "job", "cluster", "history", "script", "estimate", "rule", "policy", "advice")
            .map(name -> "sadvise." + name + "..")
            .toArray(String[]::new);

    @Test
    void theCoreDependsOnlyOnItselfAndTheJdk() {
        String[] allowed = Stream.concat(Stream.of(CORE), Stream.of("java..", "org.jspecify..", ""))
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(CODE);
    }

    @Test
    void theCoreOpensNoFileSocketDatabaseOrProcess() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.file|nio\\.channels|net|sql)\\..*|java\\.io\\.File.*|java\\.lang\\.Process.*")
                .check(CODE);
    }

    @Test
    void nothingDependsOnTheCommandLineAndNoPackagesFormACycle() {
        noClasses()
                .that()
                .resideOutsideOfPackage("sadvise.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("sadvise.cli..")
                .check(CODE);
        slices().matching("sadvise.(*)..").should().beFreeOfCycles().check(CODE);
    }
}
