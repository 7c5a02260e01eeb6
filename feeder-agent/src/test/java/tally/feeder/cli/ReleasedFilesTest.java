package tally.feeder.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.ParseException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.cli.service.HistoryFile;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.feed.discovery.Discovery;
import tally.feeder.feed.history.Day;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.HurriedHost;
import tally.feeder.sink.SinkSettings;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/** Files exactly as releases wrote them. They must open in every later one. */
class ReleasedFilesTest {
    private static final Path FIRST = Path.of("src/test/resources/1.0.0");

    private static Invocation call(Command command, String file) throws ParseException {
        return new Invocation(
                command, new String[] {"--config", FIRST.resolve(file).toString()});
    }

    @AutoClose
    private final HurriedHost host = new HurriedHost();

    ReleasedFilesTest() throws IOException {}

    @Test
    void theKeySettingsAndHintsOfTheFirstReleaseOpenWhole() throws Exception {
        Invocation call = call(Command.RUN, "tally-feeder.conf");
        FeederSettings settings =
                call.configuration().feederSettings(call.configuration().entries());
        PublicKey key =
                Identity.fromKeyFile(Files.readString(FIRST.resolve("key"))).publicKey();
        Discovery discovery = new Discovery(host, settings.relays(), FIRST, Files.readString(FIRST.resolve("hints")));

        assertEquals(new Place(525_163_000, -13_777_000, 34, 0), settings.place());
        assertEquals(50_000, settings.ceiling());
        assertEquals(2, settings.sources().size());
        assertEquals(2, settings.relays().slots());
        assertEquals(ChosenRelay.Role.ANCHOR, discovery.firstChoice().get(1).role());
        assertEquals(List.of(), host.log);
        assertTrue(SinkSettings.read(call(Command.SINK, "tally-feeder-sink.conf")
                        .configuration()
                        .entries())
                .listed()
                .containsKey(key));
    }

    @Test
    void aHistoryInFormatOneOpensWhole() throws IOException {
        assertEquals(
                List.of(new Day("2027-01-04", 2, 7, 0, 246, 138, 0, 0, 4594, "connection_refused", 3)),
                HistoryFile.ask(Path.of("src/test/resources/1.2.0"), List.of()).days());
    }

    @Test
    void anArchiveInFormatOneVerifies() throws IOException {
        VerifyReport report = Verifier.verify(Path.of("src/test/resources/1.1.0"));

        assertTrue(report.verified());
        assertEquals(40, report.feeders().get(0).receptions());
    }

    @Test
    void anArchiveInFormatTwoVerifies() throws IOException {
        VerifyReport report = Verifier.verify(Path.of("src/test/resources/1.2.0/archive"));
        assertTrue(report.verified());
        assertEquals(40, report.feeders().get(0).receptions());
    }
}
