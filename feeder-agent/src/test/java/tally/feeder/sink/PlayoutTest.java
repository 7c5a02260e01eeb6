package tally.feeder.sink;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.Batches;
import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;
import tally.feeder.host.HurriedHost;
import tally.feeder.host.Loopback;
import tally.feeder.loop.Link;
import tally.feeder.loop.Listener;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/** Batches in and a decoder's bytes out, on a virtual clock. */
class PlayoutTest {
    private static final long WALL = 1_798_761_600_000L;

    private final HurriedHost host = new HurriedHost();
    private final Outputs outputs = new Outputs(host);
    private final Member roof = new Member(1);
    private final Member shed = new Member(2);
    private final Reader alone = new Reader(roof.identity.publicKey());
    private final Reader together = new Reader(null);

    PlayoutTest() throws IOException {}

    /** Hears a reception every 100 ms, whose counter is the time of hearing. */
    private final class Member {
        final Identity identity;
        final BatchWriter writer;
        final KnownFeeder known;
        long clockError;
        boolean timed = true;

        Member(int seed) {
            identity = new Identity(ByteBuffer.allocate(32).putInt(seed).array());
            writer = new BatchWriter(identity, seed);
            known = new KnownFeeder(identity.publicKey(), host, new RateLimitedLog(host));
        }

        void opensSession(long issuedAt, ClockClass clock) {
            ReceiverInfo info = new ReceiverInfo(
                    identity.publicKey(), WALL + issuedAt + clockError, null, clock.number(), "", List.of());
            known.describedAs(info, true);
            outputs.describe(info);
        }

        /** Returns the lag that the sink finds. */
        long sends(long sealedAt) {
            Reception heard = new Reception();
            for (long at = sealedAt - 900; at <= sealedAt; at += 100) {
                heard.set(Reception.MODE_AC, timed ? (at + HOUR) * 12_000 : 0, 1, new byte[] {1, 2}, 0, 2);
                writer.add(heard);
            }
            ByteBuffer sealed = writer.seal(0, WALL + sealedAt + clockError, 0);
            Arrival arrival = assertDoesNotThrow(() -> known.add(
                    new VerifiedBatch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit())),
                    () -> ""));
            outputs.serve(arrival);
            return arrival.lagMillis();
        }

        KnownFeederStatus status() {
            return known.status(
                    Sinks.settings("accept = " + identity.publicKey() + "\nquiet-limit = 5 min"),
                    true,
                    false,
                    host.now());
        }
    }

    /** A decoder on an output. It notes when each reception was heard, and how long before it came. */
    private final class Reader {
        final List<Long> heardAt = new ArrayList<>();
        final LongSummaryStatistics delays = new LongSummaryStatistics();
        final Transcript transcript = new Transcript();
        final Link link;

        Reader(PublicKey feeder) throws IOException {
            Listener port = Loopback.listen(host);
            outputs.add(new SinkSettings.Output(false, new Endpoint("out", 1), feeder), port);
            link = host.connect((InetSocketAddress) port.address(), Link.Purpose.SOURCE);
            host.stepMillis = 0;
            host.runUntil(
                    () -> outputs.statuses(Sinks.settings("accept = any")).stream()
                            .allMatch(output -> output.readers() == 1),
                    () -> outputs.poll(host.now()));
            assertTrue(link.isConnected());
        }

        void read() throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(1 << 16);
            transcript.decoder.decode(bytes.array(), 0, link.read(bytes));
            transcript.decoder.flush();
        }

        private final class Transcript implements StreamListener {
            final StreamDecoder decoder = new StreamDecoder(this, true);
            int gpsFrames;

            @Override
            public void reception(Reception heard, StreamFormat format) {
                heardAt.add(heard.counter() / 12_000 - HOUR);
                delays.accept(host.now() - heardAt.get(heardAt.size() - 1));
            }

            @Override
            public void counterStatus(CounterStatus status) {
                gpsFrames += status == CounterStatus.GPS ? 1 : 0;
            }

            @Override
            public void receiverId(long id) {}

            @Override
            public void leftOut(LeftOut why) {}

            @Override
            public void deviceFrame() {}

            @Override
            public void damage() {}

            @Override
            public void strayBytes(int count) {}
        }
    }

    private void runUntil(long time) throws IOException {
        do {
            host.await(Math.min(time, outputs.poll(host.now())));
            outputs.poll(host.now());
            alone.read();
            together.read();
        } while (host.now() < time);
    }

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

        assertEquals(List.of(400L, 200L), List.of(together.delays.getCount(), alone.delays.getCount()));
        assertTrue(together.delays.getMin() >= 1340 && together.delays.getMax() <= 1410, together.delays.toString());
        assertEquals(
                List.of(-10_800L, ProblemKind.WRONG_CLOCK),
                List.of(shed.status().clockErrorS(), shed.status().problem().kind()));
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
        assertEquals(29_000, alone.delays.getMax(), 2000);
        assertEquals(
                List.of(KnownFeederStatus.State.LATE, 42L, true),
                List.of(
                        roof.status().state(),
                        roof.status().lagS(),
                        roof.status().isFailing()));
        assertEquals(ProblemKind.LATE, roof.status().problem().kind());
        assertEquals(
                150,
                alone.delays.getCount()
                        + outputs.statuses(Sinks.settings("accept = any"))
                                .get(0)
                                .lateReceptions());
    }

    @ParameterizedTest
    @CsvSource({"-600000, 1, false", "-20000, 60, true", "600000, 1, true"})
    void aStepOfTheFeedersClockIsNoLag(long step, int afterSeconds, boolean timed) throws IOException {
        roof.timed = timed;
        roof.sends(0);
        roof.clockError = step;
        runUntil(afterSeconds * SECOND);

        assertEquals(0, roof.sends(host.now()), 50);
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
        Band band = new Band(false);
        Listener port = Loopback.listen(host);
        OutputPort output =
                new OutputPort(host, new SinkSettings.Output(false, new Endpoint("out", 2), null), port, () -> 1 << 20);
        band.use(List.of(output));
        Link reader = host.connect((InetSocketAddress) port.address(), Link.Purpose.SOURCE);
        host.runUntil(output::hasReader, () -> output.poll(host.now()));
        assertTrue(reader.isConnected());
        VerifiedBatch batch = Batches.seal(roof.writer, WALL, Batches.modeS(2700));
        Arrival arrival = new Arrival(batch, new ReceptionAges(batch, ClockClass.DUMP1090.number()), 0);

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
        outputs.rebind(Stream.of(shed.identity.publicKey(), null)
                .map(key -> new SinkSettings.Output(false, new Endpoint("out", 1), key))
                .toList());
        roof.sends(0);
        runUntil(5 * SECOND);
        shed.sends(5 * SECOND);
        runUntil(10 * SECOND);

        assertEquals(
                List.of(10, 4100L, 0), List.of(alone.heardAt.size(), alone.heardAt.get(0), alone.transcript.gpsFrames));
    }

    @Test
    void aClockThatRunsSlowIsNoLag() {
        for (long at = 0; at < DAY; at += 5 * MINUTE) {
            host.await(at);
            roof.clockError = -at / 4000;
            assertEquals(0, roof.sends(at));
        }
    }

    @Test
    void theSessionsInfoShowsABacklogFromBeforeTheStart() throws IOException {
        runUntil(5 * MINUTE);
        roof.opensSession(host.now(), ClockClass.DUMP1090);
        for (long sealedAt = SECOND; sealedAt <= host.now(); sealedAt += SECOND) {
            roof.sends(sealedAt);
            runUntil(host.now() + 100);
        }

        assertEquals(30_000, alone.delays.getMax(), 1500);
        assertEquals(KnownFeederStatus.State.FEEDING, roof.status().state());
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
                List.of(10L, 20L),
                outputs.statuses(Sinks.settings("accept = any")).stream()
                        .map(OutputStatus::lateReceptions)
                        .toList());
        assertEquals(List.of(10, 10), List.of(alone.heardAt.size(), together.heardAt.size()));
    }

    @Test
    void anInfoThatIsAheadOfItsFeedersClockIsSoonDisbelieved() throws IOException {
        roof.opensSession(HOUR, ClockClass.DUMP1090);
        for (long at = SECOND; at <= 7 * SECOND; at += SECOND) {
            runUntil(at);
            roof.sends(at);
        }

        assertEquals(0, roof.status().lagS());
    }

    @Test
    void aGpsClockIsAnnouncedEverySecondOnItsOwnOutputAlone() throws IOException {
        roof.opensSession(0, ClockClass.RADARCAPE_GPS);
        runUntil(9500);

        assertEquals(List.of(10, 0), List.of(alone.transcript.gpsFrames, together.transcript.gpsFrames));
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
