package tally.feeder.settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.service.Configuration;
import tally.feeder.service.KeyFile;
import tally.feeder.service.Unit;

class EnvironmentTest {
    private final String key = KeyFile.fresh().publicKey().toString();

    @Test
    void aVariableBeatsTheFileAndYieldsToAFlag(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("conf"), "ceiling = 1000\nbudget = 5 GB\nuat = a:1\nrelay = z:1=" + key);
        Environment environment = new Environment(Map.of(
                "TALLY_CEILING",
                "2000",
                "TALLY_BUDGET",
                "\"6 GB\" ",
                "TALLY_UAT",
                "",
                "TALLY_RELAY",
                "a:1=" + key + "; b:1=" + key + ";"));
        Configuration configuration = new Configuration(
                Unit.FEEDER,
                file.toString(),
                true,
                environment,
                Entries.of(List.of(new Entry(Setting.CEILING, "3000", "flag"))));
        FeederSettings settings = configuration.feederSettings(configuration.entries());

        assertEquals(
                List.of(3000, 6_000_000_000L, 2, 2),
                List.of(
                        settings.ceiling(),
                        settings.budget(),
                        settings.sources().size(),
                        settings.relays().named().size()));
    }

    @Test
    void aBadValueNamesItsVariableAndAnUnknownNameIsListed() {
        Environment environment = new Environment(
                Map.of("TALLY_QUIET_LIMIT", "soon", "TALLY_SINK_PORT", "tcp://x", "TALLY_KEY", "secret", "LAT", "5"));

        assertTrue(assertThrows(BadSetting.class, () -> SinkSettings.read(environment.entries(Setting.ofSink())))
                .getMessage()
                .startsWith("TALLY_QUIET_LIMIT: "));
        assertEquals(Set.of("TALLY_SINK_PORT"), environment.unknown(Setting.ofSink()));
        assertFalse(assertThrows(BadSetting.class, () -> KeyFile.given(environment))
                .getMessage()
                .contains("secret"));
    }
}
