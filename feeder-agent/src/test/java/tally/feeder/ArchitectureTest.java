package tally.feeder;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("tally.feeder");

    @ParameterizedTest
    @CsvSource({
        "beast, ''",
        "wire, beast",
        "runtime, beast wire",
        "feed, beast wire runtime",
        "archive, beast wire runtime",
        "sink, beast wire runtime archive"
    })
    void eachTopPackageUsesOnlyThoseBelowIt(String top, String below) {
        String[] allowed = Stream.of((top + " " + below).strip().split(" "))
                .map(name -> "tally.feeder." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("tally.feeder." + top + "..")
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("tally.feeder..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(allowed)))
                .check(PRODUCT);
    }

    @Test
    void sixPackagesStandAtTheTopBesideTheDecoders() {
        assertEquals(
                Set.of("beast", "wire", "runtime", "feed", "archive", "sink", "cli"),
                PRODUCT.stream().map(type -> type.getName().split("\\.")[2]).collect(Collectors.toSet()));
    }

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        SlicesRuleDefinition.slices()
                .matching("tally.feeder.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void theRelaysKnowNothingOfTheSources() {
        noClasses()
                .that()
                .resideInAPackage("..relay")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..source")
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
                        + "|com\\.fazecast\\..*|tally\\.feeder\\.runtime\\.linux\\..*";
        String calls =
                "java\\.lang\\.(System\\.(nanoTime|currentTimeMillis|getenv)|Math\\.random).*|java\\.time\\.\\w+\\.now.*|java\\.net\\.InetAddress\\.(get(All)?ByName|get.*HostName).*";

        noClasses()
                .that()
                .resideOutsideOfPackages("..linux", "..archive..", "..cli..")
                .should()
                .dependOnClassesThat(DescribedPredicate.describe(
                        "are the world", (JavaClass type) -> type.getName().matches(world)))
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "asks the world", call -> call.getTarget().getFullName().matches(calls)))
                .check(PRODUCT);
    }
}
