package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.sink.KnownFeederStatus;

/** The shipped feeder and the shipped sink, with its archive on a real disk. */
class ArchivingSinkTest {
    private final Station station = new Station();

    @TempDir
    private Path archive;

    @Test
    void throughRestartsAndForgottenConnectionsEveryReceptionIsArchivedOnce() throws IOException {
        SimulatedSink sink = new SimulatedSink(station, "archive = " + archive);
        for (int round = 0; round < 4; round++) {
            station.runFor(station.world.between(20 * SECOND, MINUTE));
            sink.forgetConnections();
            station.runFor(20 * SECOND);
            sink.stop();
            station.runFor(station.world.between(0, 15 * SECOND));
            sink.start();
        }
        station.runFor(20 * SECOND);
        station.stop();
        sink.stop();

        VerifyReport report = Verifier.verify(archive);
        assertTrue(report.verified());
        VerifyReport.Feeder feeder = report.feeders().get(0);
        assertEquals(station.receiver.taken, feeder.receptions());
        assertEquals(0L, feeder.repeatedBatches());
        assertEquals("dump1090", feeder.clock());
    }

    private KnownFeederStatus restartAndAsk(SimulatedSink sink) {
        sink.start();
        sink.act(station.world.now());
        assertNotNull(sink.status().feeders().get(0).lastSeenMs(), "the first status has looked in the archive");
        return sink.status().feeders().get(0);
    }

    @Test
    void aSinkThatIsDownForFiveMinutesEndsWithEveryReception() throws IOException {
        SimulatedSink sink = new SimulatedSink(station, "archive = " + archive);
        station.runFor(20 * SECOND);
        sink.stop();
        station.runFor(5 * MINUTE);
        assertEquals(KnownFeederStatus.State.AWAY, restartAndAsk(sink).state());
        station.runFor(2 * MINUTE);
        assertTrue(sink.status().isFeeding());
        station.stop();
        sink.stop();

        VerifyReport.Feeder feeder = Verifier.verify(archive).feeders().get(0);
        assertEquals(station.receiver.taken, feeder.receptions());
        assertEquals(0L, feeder.repeatedBatches());
    }

    @Test
    void aSinkWithoutAnArchiveOffersNoDeepBacklog() throws IOException {
        SimulatedSink sink = new SimulatedSink(station, "");
        station.runFor(20 * SECOND);
        sink.stop();
        station.runFor(2 * MINUTE);

        assertEquals(90, station.status().relays().get(0).missedBatches(), 2);
    }
}
