package tally.feeder.cli.service;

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
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.sink.SinkSetting;
import tally.feeder.sink.SinkSettings;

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
                ServiceUnit.FEEDER,
                file.toString(),
                true,
                environment,
                Entries.of(List.of(new Entry(FeederSetting.CEILING, "3000", "flag"))));
        FeederSettings settings = configuration.feederSettings(configuration.entries());

        assertEquals(3000, settings.ceiling());
        assertEquals(6_000_000_000L, settings.budget());
        assertEquals(2, settings.sources().size());
        assertEquals(2, settings.relays().named().size());
    }

    @Test
    void aBadValueNamesItsVariableAndAnUnknownNameIsListed() {
        Environment environment = new Environment(
                Map.of("TALLY_QUIET_LIMIT", "soon", "TALLY_SINK_PORT", "tcp://x", "TALLY_KEY", "secret", "LAT", "5"));

        assertTrue(assertThrows(BadSetting.class, () -> SinkSettings.read(environment.entries(SinkSetting.ALL)))
                .getMessage()
                .startsWith("TALLY_QUIET_LIMIT: "));
        assertEquals(Set.of("TALLY_SINK_PORT"), environment.unknown(SinkSetting.ALL));
        assertFalse(assertThrows(BadSetting.class, () -> KeyFile.given(environment))
                .getMessage()
                .contains("secret"));
    }
}
