package tally.feeder.sink.live;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.Batches;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

class PlayoutTest extends PlayoutFixture {
    PlayoutTest() throws IOException {}

    @Test
    void jitteredBatchesOfTwoFeedersLeaveEvenlyAndInTheOrderOfHearing() throws IOException {
        shed.clockError = -3 * HOUR;
        for (long at = SECOND; at <= 20 * SECOND; at += SECOND) {
            runUntil(at + (at % 4000 == 0 ? 450 : 0));
            roof.sends(at);
            runUntil(at + 500);
            shed.sends(at + 500);
        }
        runUntil(25 * SECOND);

        assertEquals(400L, together.delays.getCount());
        assertEquals(200L, alone.delays.getCount());
        assertTrue(together.delays.getMin() >= 1340, together.delays.toString());
        assertTrue(together.delays.getMax() <= 1410, together.delays.toString());
        assertEquals(-10_800L, shed.status().clockErrorS());
        assertEquals(ProblemKind.WRONG_CLOCK, shed.status().problem().kind());
        assertNull(roof.status().problem());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFeederThatFallsBehindLeavesTheSharedOutputIfAnotherIsOnTimeAndThenItsOwn(boolean another) throws IOException {
        for (long second = 1; second <= 60; second++) {
            runUntil(second * SECOND);
            if (another) {
                shed.sends(second * SECOND);
            }
            if (second % 4 == 1) {
                roof.sends((second / 4 + 1) * SECOND);
            }
        }

        assertEquals(another ? 4600 : 28_000, together.delays.getMax(), 3000);
        assertEquals(25_000, alone.delays.getMax(), 5000);
        assertEquals(KnownFeederStatus.State.LATE, roof.status().state());
        assertEquals(42L, roof.status().lagS());
        assertTrue(roof.status().isFailing());
        assertEquals(ProblemKind.LATE, roof.status().problem().kind());
        assertEquals(
                150, alone.delays.getCount() + outputs.statuses(Map.of()).get(0).lateReceptions());
    }

    private void assertSteadyFor(long millis, long lagMillis, long delayMillis) throws IOException {
        alone.delays = new LongSummaryStatistics();
        feedFor(millis, lagMillis);
        assertEquals(millis / 100.0, alone.delays.getCount(), 2, "every reception is served");
        assertEquals(delayMillis, alone.delays.getMin(), 160);
        assertEquals(delayMillis, alone.delays.getMax(), 160);
    }

    @Test
    void anOwnOutputSkipsWhatAnOutageDelayed() throws IOException {
        roof.opensSession(0, ClockClass.DUMP1090);
        feedFor(5 * SECOND, 0);
        runUntil(20 * SECOND);
        LongStream.rangeClosed(6, 20).forEach(second -> roof.sends(second * SECOND));
        feedFor(5 * SECOND, 0);
        runUntil(30 * SECOND);

        assertTrue(alone.delays.getMax() <= 2450, alone.delays.toString());
        assertEquals(
                250, alone.delays.getCount() + outputs.statuses(Map.of()).get(0).lateReceptions());
        assertEquals(250, together.delays.getCount(), "the shared output takes the backlog of its only feeder");
    }

    @Test
    void anOwnOutputsDelayFollowsTheGatheringOfBatchesUpAndDown() throws IOException {
        roof.opensSession(0, ClockClass.DUMP1090);
        roof.gatherMillis = 4 * SECOND;
        feedFor(12 * SECOND, 0);
        assertSteadyFor(40 * SECOND, 0, 4300);

        roof.gatherMillis = SECOND;
        feedFor(MINUTE, 0);
        assertSteadyFor(20 * SECOND, 0, 1400);
        assertEquals(0, outputs.statuses(Map.of()).get(0).lateReceptions());
    }

    @Test
    void anOwnOutputFollowsAFeederThatStaysLate() throws IOException {
        roof.opensSession(0, ClockClass.DUMP1090);
        feedFor(5 * SECOND, 0);
        runUntil(13 * SECOND);
        feedFor(14 * SECOND, 8 * SECOND);

        assertSteadyFor(20 * SECOND, 8 * SECOND, 9400);
    }

    @Test
    void aClockThatIsSlewedMovesNoTurn() throws IOException {
        roof.clockError = 40 * SECOND;
        roof.opensSession(0, ClockClass.DUMP1090);
        while (roof.clockError > 0) {
            roof.clockError -= 80;
            feedFor(SECOND, 0);
        }

        assertEquals(1400, alone.delays.getMin(), 160);
        assertEquals(1400, alone.delays.getMax(), 160);
        assertEquals(0, outputs.statuses(Map.of()).get(0).lateReceptions());
    }

    @Test
    void theOtherBandDelaysNothing() throws IOException {
        roof.alsoHearsUat = true;
        feedFor(10 * SECOND, 0);

        assertEquals(1400, alone.delays.getMax(), 160);
        assertEquals(1400, together.delays.getMax(), 160);
    }

    @Test
    void whatWaitedThroughAPauseOfTheSinkIsNotServed() throws IOException {
        roof.sends(0);
        host.skip(50 * SECOND);
        runUntil(MINUTE);

        assertEquals(List.of(), alone.heardAt);
    }

    @Test
    void whatHasLeftNoLongerCountsAgainstTheLimitOfWhatWaits() throws IOException {
        BandOutputs band = new BandOutputs(false);
        Listener port = Loopback.listen(host);
        OutputPort output =
                new OutputPort(host, new OutputSetting(false, new Endpoint("out", 2), null), port, () -> 1 << 20);
        band.use(List.of(output));
        Link reader = host.connect((InetSocketAddress) port.address(), Link.Purpose.SOURCE);
        host.runUntil(output::hasReader, () -> output.poll(host.now()));
        assertTrue(reader.isConnected());
        VerifiedBatch batch = Batches.seal(roof.writer, WALL, Batches.modeS(2700));
        Arrival arrival = new Arrival(batch, new ReceptionAges(batch, ClockClass.DUMP1090.number()), 0, 0);

        for (long now = 0; now < 300 * SECOND; now += SECOND) {
            band.add(arrival, now);
            assertTrue(band.play(now + SECOND, now) < now + 2 * SECOND, "the newest batch waits for its time");
            output.poll(now);
            reader.read(ByteBuffer.allocate(1 << 18));
        }
    }

    @Test
    void anOutputThatIsReboundServesItsNewFeederAndNoLongerAnnouncesGps() throws IOException {
        roof.opensSession(0, ClockClass.RADARCAPE_GPS);
        settings.set(0, new OutputSetting(false, new Endpoint("out", 1), shed.identity.publicKey()));
        outputs.apply(settings);
        roof.sends(0);
        runUntil(5 * SECOND);
        shed.sends(5 * SECOND);
        runUntil(10 * SECOND);

        assertEquals(10, alone.heardAt.size());
        assertEquals(4100L, alone.heardAt.get(0));
        assertEquals(0, alone.transcript.gpsFrames);
    }

    @Test
    void aReloadAddsAnOutputAndDisturbsNoneThatStays() throws IOException {
        roof.opensSession(0, ClockClass.RADARCAPE_GPS);
        roof.timed = false;
        roof.sends(0);
        Reader added = new Reader(roof.identity.publicKey());
        runUntil(5 * SECOND);
        added.read();

        assertEquals(10, alone.heardAt.size(), "what waited for the old output is still served");
        assertTrue(added.transcript.gpsFrames > 0, "the new output knows its feeder's clock");
    }

    @Test
    void aReloadClosesAnOutputThatIsGone() throws IOException {
        outputs.apply(settings.subList(1, 2));
        host.await(0);
        host.await(0);

        assertThrows(EOFException.class, alone::read);
        assertEquals(1, outputs.statuses(Map.of()).get(0).readers());
    }

    @Test
    void aReloadWithAPortThatIsTakenChangesNothing() throws IOException {
        List<OutputSetting> wanted = List.of(new OutputSetting(false, new Endpoint("taken", 1), null));

        assertThrows(IOException.class, () -> outputs.apply(wanted));

        feedFor(5 * SECOND, 0);
        assertFalse(alone.heardAt.isEmpty());
    }

    @Test
    void whatIsTooLateForAnOutputIsCountedThere() throws IOException {
        runUntil(MINUTE);
        roof.opensSession(host.now(), ClockClass.DUMP1090);
        shed.sends(host.now());
        roof.sends(10 * SECOND);
        roof.sends(45 * SECOND);
        runUntil(host.now() + 5 * SECOND);

        assertEquals(
                List.of(20L, 20L),
                outputs.statuses(Map.of()).stream()
                        .map(OutputStatus::lateReceptions)
                        .toList());
        assertEquals(0, alone.heardAt.size());
        assertEquals(10, together.heardAt.size());
    }

    @Test
    void aGpsClockIsAnnouncedEverySecondOnItsOwnOutputAlone() throws IOException {
        roof.opensSession(0, ClockClass.RADARCAPE_GPS);
        runUntil(9500);

        assertEquals(10, alone.transcript.gpsFrames);
        assertEquals(0, together.transcript.gpsFrames);
    }

    @Test
    void aMemberThatHearsNothingForTheQuietLimitIsFailing() {
        roof.sends(0);
        host.skip(5 * MINUTE - 1);
        assertFalse(roof.status().isFailing());

        host.skip(1);
        assertTrue(roof.status().isFailing());
    }
}
