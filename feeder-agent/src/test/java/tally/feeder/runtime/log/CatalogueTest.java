package tally.feeder.runtime.log;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogueTest {
    @Test
    void theTroubleshootingTableIsTheCatalogue() throws IOException {
        List<String> expected = Stream.of(ProblemKind.values())
                .map(kind -> "| `" + kind.label() + "` | " + cell(kind.sentence()) + " | " + cell(kind.fix()) + " |")
                .toList();
        Path rows = Files.write(Path.of("target/problem-rows.md"), expected);

        List<String> documented = Files.readAllLines(Path.of("../docs/troubleshooting.md")).stream()
                .filter(line -> line.startsWith("| `"))
                .toList();

        assertTrue(
                expected.equals(documented),
                "replace the rows of docs/troubleshooting.md with " + rows.toAbsolutePath());
    }

    @Test
    void aDetailIsOnlyEverText() {
        assertEquals(
                "cannot write <cause>: >$1<",
                ProblemKind.CANNOT_WRITE.with("<cause>", ">$1<").toString());
    }

    private static String cell(String template) {
        return template.replace('<', '*').replace('>', '*');
    }
}
