package tally.feeder.daemon;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("tally.feeder");

    /** Each package may use those before it. */
    private static final List<String> LAYERS = List.of(
            "beast",
            "wire",
            "limit",
            "problem",
            "loop",
            "system",
            "serial",
            "host",
            "settings",
            "net",
            "batch",
            "source",
            "discovery",
            "relay",
            "archive",
            "verify",
            "sink",
            "status",
            "history",
            "daemon",
            "service",
            "setup",
            "cli");

    @Test
    void dependenciesPointOneWay() {
        for (int i = 0; i < LAYERS.size() - 1; i++) {
            String[] later = LAYERS.subList(i + 1, LAYERS.size()).stream()
                    .map(name -> "tally.feeder." + name)
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage("tally.feeder." + LAYERS.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(PRODUCT);
        }
        noClasses()
                .that()
                .resideInAPackage("..relay")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..source")
                .check(PRODUCT);
    }

    @Test
    void theSinkAndTheArchiveUseNothingOfTheFeeder() {
        noClasses()
                .that()
                .resideInAnyPackage("..sink", "..archive", "..verify")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..source", "..batch", "..relay", "..discovery")
                .check(PRODUCT);
    }

    @Test
    void onlyWireCallsCryptography() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..wire")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.southernstorm..", "com.goterl..")
                .check(PRODUCT);
    }

    @Test
    void thePartsOfTheLoopReachTheWorldOnlyThroughTheHost() {
        String world =
                "java\\.nio\\.channels\\..*|java\\.nio\\.file\\.Files|java\\.io\\.(Random)?.*File.*|java\\.net\\.(Server)?Socket"
                        + "|java\\.lang\\.(Thread|Runtime|ProcessBuilder)|java\\.util\\.concurrent\\..*|java\\.time\\.Clock|java\\..*Random"
                        + "|com\\.fazecast\\..*|tally\\.feeder\\.(system|serial|host)\\..*";
        String calls =
                "java\\.lang\\.(System\\.(nanoTime|currentTimeMillis|getenv)|Math\\.random).*|java\\.time\\.\\w+\\.now.*|java\\.net\\.InetAddress\\.(get(All)?ByName|get.*HostName).*";

        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..system", "..serial", "..host", "..archive", "..verify", "..service", "..setup", "..cli")
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are the world", (JavaClass type) -> type.getName().matches(world)))
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "asks the world", call -> call.getTarget().getFullName().matches(calls)))
                .check(PRODUCT);
    }
}
