package sadvise;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the packages to the layers in docs/architecture.md. */
class PackagesTest {
    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("sadvise");
    private static final String[] CORE =
            packages("job", "cluster", "script", "history", "settings", "estimate", "rule", "policy", "engine");
    private static final String[] ADAPTERS = packages("scheduler", "store", "config", "bridge", "system");
    private static final String[] APPS = packages(
            "context",
            "sync",
            "hook",
            "notify",
            "guard",
            "watch",
            "audit",
            "daemon",
            "query",
            "analysis",
            "doctor",
            "mail",
            "metrics");
    private static final String[] INTERFACES = packages("render", "cli", "main");
    private static final int MOST_FILES_IN_A_DIRECTORY = 24;

    @Test
    void eachLayerUsesOnlyThoseListedBeforeIt() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("core")
                .definedBy(CORE)
                .layer("adapters")
                .definedBy(ADAPTERS)
                .layer("apps")
                .definedBy(APPS)
                .layer("interfaces")
                .definedBy(INTERFACES)
                .whereLayer("core")
                .mayNotAccessAnyLayer()
                .whereLayer("adapters")
                .mayOnlyAccessLayers("core")
                .whereLayer("apps")
                .mayOnlyAccessLayers("core", "adapters")
                .check(CODE);
    }

    @Test
    void theCoreUsesNoLibraryButForTextAndArithmetic() {
        Stream<String> libraries = Stream.of("java..", "org.jspecify..", "org.apache.commons.text..", "");
        classes()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(Stream.of(CORE), libraries).toArray(String[]::new))
                .check(CODE);
    }

    @Test
    void theCoreHasNoInputOutputClockOrThread() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(nio\\.file|nio\\.channels|net|sql)\\..*|java\\.io\\.File.*"
                        + "|java\\.lang\\.(Process.*|Thread|System)|java\\.time\\.Clock"
                        + "|java\\.util\\.concurrent\\.(Executor.*|CompletableFuture)")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CODE);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("sadvise.(*)..").should().beFreeOfCycles().check(CODE);
        for (String parent : new String[] {"script", "scheduler", "analysis", "render"}) {
            slices().matching("sadvise." + parent + ".(*)..")
                    .should()
                    .beFreeOfCycles()
                    .check(CODE);
        }
    }

    @Test
    void noTwoClassesShareASimpleName() {
        assertThat(countBy(JavaClass::getSimpleName))
                .allSatisfy((name, count) -> assertThat(count).as(name).isOne());
    }

    @Test
    void noDirectoryIsLong() {
        assertThat(countBy(JavaClass::getPackageName))
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(MOST_FILES_IN_A_DIRECTORY));
    }

    private static Map<String, Long> countBy(Function<JavaClass, String> key) {
        return CODE.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(Collectors.groupingBy(key, Collectors.counting()));
    }

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "sadvise." + name + "..").toArray(String[]::new);
    }
}
