package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.service.Ports;
import tally.feeder.cli.setup.CheckSink;
import tally.feeder.cli.setup.Checklist;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.SinkSetting;
import tally.feeder.sink.SinkSettings;
import tally.feeder.wire.PublicKey;

/** A club's sink from the command line, on real loopback ports. */
@Timeout(60)
class SinkSetupTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final List<String> errors = new ArrayList<>();
    private final PublicKey roof = KeyFile.fresh().publicKey();
    private final PublicKey shed = KeyFile.fresh().publicKey();

    @TempDir
    private Path folder;

    private Path config;

    @BeforeEach
    void start() throws IOException {
        config = Files.writeString(
                folder.resolve("tally-feeder-sink.conf"),
                "# ours\nlisten = " + Loopback.unused() + "\nstate = " + folder.resolve("sink") + "\n");
    }

    private int run(String answers, String... words) {
        return Main.run(
                words, new ByteArrayInputStream(answers.getBytes(UTF_8)), new PrintStream(printed), errors::add);
    }

    private int setup(String answers, String... flags) {
        return run(
                answers,
                Stream.concat(Stream.of("setup", "--sink", "--config", config.toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private SinkSettings saved() throws Exception {
        return SinkSettings.read(SettingsFile.read("test", Files.readString(config), SinkSetting.ALL));
    }

    @Test
    void feedersAreAddedRenamedAndRemovedWithTheirOutputs() throws Exception {
        assertEquals(
                0,
                setup("", "--accept", roof + " roof", "--beast-out", Loopback.unused() + " roof"),
                errors.toString());
        assertTrue(printed.toString(UTF_8)
                .contains("setup --relay " + saved().listen() + "="
                        + KeyFile.loadOrCreate(folder.resolve("sink")).publicKey()));
        assertEquals(0, setup("", "--accept", shed + " shed"));
        assertEquals(0, setup("", "--accept", shed + " Tom's shed"));
        assertEquals(78, setup("", "--remove-accept", "attic"));
        assertEquals(0, setup("", "--remove-accept", "roof"));
        assertEquals(78, setup("", "--remove-accept", shed.toString()));
        assertEquals(Map.of(shed, "Tom's shed"), saved().listed());
        assertEquals(List.of(), saved().outputs());
        assertTrue(Files.readString(config).startsWith("# ours"));
    }

    @Test
    void theInterviewOpensNoPortBeyondLoopbackUnlessItIsToldTo() throws Exception {
        assertEquals(0, setup("\n" + roof + " roof\n\n\n\n\nn\n"), printed + errors.toString());
        assertTrue(Ports.isLoopback(saved().listen()));
        assertEquals(folder.resolve("sink/archive"), saved().archive());
        assertTrue(saved().archiveLimit() > 0);
    }

    @Test
    void aStationWithoutARelayGetsASinkAndEachHasTheOthersKey() throws Exception {
        Path feeder = Files.writeString(
                folder.resolve("feeder.conf"),
                "source = " + Loopback.unused() + "\nstate = " + folder.resolve("own") + "\n");
        assertEquals(
                0,
                run("\n".repeat(5) + "y\n\n\n", "setup", "--config", feeder.toString()),
                printed + errors.toString());
        assertEquals(Map.of(KeyFile.loadOrCreate(folder.resolve("own")).publicKey(), "local"), saved().listed());
        assertTrue(Files.readString(feeder)
                .contains("relay = " + saved().listen() + "="
                        + KeyFile.loadOrCreate(folder.resolve("sink")).publicKey()));
        assertNotNull(saved().archive());
    }

    @Test
    void theCheckLeavesThePortsFreeForTheService() throws Exception {
        assertEquals(0, setup("", "--accept", roof.toString()));
        try (LinuxHost host = LinuxHost.withoutLog()) {
            CheckSink.run(host, saved(), null, new Checklist(new PrintStream(printed)));
            assertDoesNotThrow(() -> Ports.listen(host, saved().listen()));
        }
    }
}
