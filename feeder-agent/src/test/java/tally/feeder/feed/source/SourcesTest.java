package tally.feeder.feed.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.sim.FakeReceiver;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Footprint;
import tally.feeder.sim.Station;
import tally.feeder.wire.ClockClass;

class SourcesTest {
    private Station station;
    private FakeReceiver receiver;
    private FakeRelay relay;

    private void use(FakeReceiver.Kind kind) {
        station = new Station(1, kind);
        receiver = station.receiver;
        relay = station.addRelay("north");
    }

    private String written() {
        return new String(receiver.written.array(), 0, receiver.written.position(), ISO_8859_1);
    }

    @ParameterizedTest
    @ValueSource(ints = {3_000_000, 1_000_000, 921_600, 115_200})
    void aTalkingSerialPortIsFoundAtAnySpeedAndNeverWrittenTo(int baud) {
        use(FakeReceiver.Kind.SERIAL);
        receiver.baud = baud;
        station.runFor(MINUTE);

        assertEquals(1, station.world.logged("connected at " + baud + " baud").size());
        assertEquals(List.of(), station.world.logged("WARN"));
        assertEquals(ClockClass.BEAST.number(), relay.audit.clock());
        assertEquals("", written());
    }

    @Test
    void aSilentSerialPortGetsEveryStartCommandAndIsNeverReopened() {
        use(FakeReceiver.Kind.SERIAL);
        receiver.silent = true;
        station.runFor(HOUR);

        for (String command :
                List.of("\u001a1C", "\u001a1E", "\u001a1H", "\u001a1h", "#00\r", "#49-02\r", "#43-12\r\n")) {
            assertTrue(written().contains(command), command);
        }
        assertTrue(station.source().problem().toString().startsWith("no bytes"));
        assertEquals(1, receiver.connections);
    }

    @Test
    void anUntimedSerialPortIsAskedForTimeOnce() {
        use(FakeReceiver.Kind.SERIAL);
        receiver.silent = true;
        relay.audit.selfDescribing = false;
        for (int i = 0; i < 30; i++) {
            station.runFor(500);
            receiver.send("*1234;\n".getBytes(US_ASCII));
        }

        assertEquals(2, written().split("\u001a1E", -1).length);
    }

    @Test
    void framesThatWereStillOnTheirWayDoNotLockTheNextSpeed() {
        use(FakeReceiver.Kind.SERIAL);
        receiver.baud = 3_000_000;
        receiver.silent = true;
        relay.audit.selfDescribing = false;
        station.runFor(SECOND);
        assertTrue(station.runUntil(() -> receiver.tunedBaud() != receiver.baud, MINUTE));
        receiver.send("@0000000000FF1234;\n".getBytes(US_ASCII));
        station.runFor(5 * SECOND);
        assertFalse(station.status().isFeeding());
        receiver.silent = false;
        station.runFor(MINUTE);

        assertEquals(1, station.world.logged("connected at 3000000 baud").size());
        assertEquals("", written());
    }

    @Test
    void aSerialPortAtAnUnknownSpeedIsBytesButNoFrames() {
        use(FakeReceiver.Kind.SERIAL);
        receiver.baud = 57_600;
        station.runFor(MINUTE);

        assertTrue(station.source().problem().toString().startsWith("bytes but no frames"));
    }

    @Test
    void aBaudThatIsSetIsUsed() {
        use(FakeReceiver.Kind.SERIAL);
        receiver.baud = 57_600;
        station.settings += "baud = 57600\n";
        station.runFor(3 * SECOND);

        assertTrue(station.status().isFeeding());
        assertTrue(relay.audit.receptions > 0);
    }

    @ParameterizedTest
    @EnumSource
    void aSourceThatIsMissingForHoursIsBackWithinTenSeconds(FakeReceiver.Kind kind) {
        use(kind);
        receiver.baud = 3_000_000;
        receiver.unplug();
        station.runFor(3 * HOUR);
        assertEquals(SourceStatus.State.FAILING, station.source().state());
        receiver.plugged = true;
        station.runFor(12 * SECOND);

        assertTrue(station.status().isFeeding());
        assertTrue(relay.audit.receptions > 0);
        assertEquals(1, station.world.logged("Trying again").size());
    }

    @ParameterizedTest
    @CsvSource({"TCP, 2", "SERIAL, 1", "UAT, 1"})
    void silenceIsAFaultOnlyOnADecodersPort(FakeReceiver.Kind kind, int connections) {
        use(kind);
        station.runFor(10 * SECOND);
        receiver.silent = true;
        station.runFor(148 * SECOND);
        assertEquals(SourceStatus.State.QUIET, station.source().state());
        station.runFor(5 * SECOND);

        assertEquals(connections, receiver.connections);

        for (int second = 0; second < 600; second++) {
            station.runFor(SECOND);
            assertTrue(station.status().isFeeding());
        }
        assertEquals(List.of(), station.world.logged("WARN"));
    }

    @Test
    void silenceIsAFaultInASourceThatHasSentHeartbeats() {
        use(FakeReceiver.Kind.TCP);
        receiver.burst = 0;
        station.runFor(10 * SECOND);
        receiver.silent = true;
        station.runFor(3 * MINUTE);

        assertEquals(1, station.world.logged("not even a heartbeat").size());
        assertFalse(station.status().isFeeding());
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "SERIAL"})
    void aDeadAntennaIsDegradedAfterSixHoursWithOneWarningUntilTheNextReception(FakeReceiver.Kind kind) {
        use(kind);
        station.runFor(MINUTE);
        receiver.silent = true;
        station.runFor(6 * HOUR - MINUTE);
        assertTrue(station.status().isFeeding());

        station.runFor(HOUR);
        assertFalse(station.status().isFeeding());
        assertEquals(1, station.world.logged("check the antenna, its cable").size());

        receiver.silent = false;
        station.runFor(2 * SECOND);
        assertTrue(station.status().isFeeding());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u001aH\u0001\u0018|24", "\u001a\u00ecs|37"})
    void aDeviceThatSendsOnlyItsOwnFramesIsQuietAndNotWrittenTo(String startAndRest) {
        use(FakeReceiver.Kind.SERIAL);
        receiver.baud = 3_000_000;
        station.runFor(5 * SECOND);
        receiver.silent = true;
        String[] parts = startAndRest.split("\\|");
        for (int i = 0; i < 600; i++) {
            receiver.send((parts[0] + "x".repeat(Integer.parseInt(parts[1]))).getBytes(ISO_8859_1));
            station.runFor(SECOND);
        }

        assertEquals(SourceStatus.State.QUIET, station.source().state());
        assertEquals("", written());
    }

    @Test
    void aSilentPortIsNotHealthyIsNeverWrittenToAndIsNotRecommended() {
        use(FakeReceiver.Kind.TCP);
        receiver.silent = true;
        station.runFor(HOUR);

        assertEquals(1, station.world.logged("no bytes come").size());
        assertFalse(station.source().problem().toString().contains("30005"));
        assertFalse(station.status().isFeeding());
        assertEquals("", written());
    }

    @Test
    void aWrongProgramIsNamedEvenIfItHangsUp() {
        use(FakeReceiver.Kind.TCP);
        receiver.silent = true;
        station.runFor(SECOND);
        receiver.send("HTTP/1.1 400 Bad Request\r\n".getBytes(US_ASCII));
        receiver.restart();
        station.runFor(SECOND);

        assertTrue(station.source().problem().toString().matches("it sends HTTP.*which program has this port.*"));
    }

    @ParameterizedTest
    @CsvSource({"<FF004D4C4155001234;, ONLY_CONVERSIONS", "*1234;, WRONG_BAND"})
    void aUatPortWithOnly1090FramesIsDegradedUntilItsOwnCome(String line, ProblemKind kind) {
        use(FakeReceiver.Kind.UAT);
        receiver.silent = true;
        station.runFor(3 * SECOND);
        receiver.send((line + "\n").getBytes(US_ASCII));
        station.runFor(2 * SECOND);
        assertTrue(station.status().isFeeding());

        receiver.send((line + "\n").repeat(30).getBytes(US_ASCII));
        station.runFor(2 * SECOND);
        assertEquals(kind, station.source().problem().kind());

        receiver.silent = false;
        station.runFor(2 * SECOND);
        assertTrue(station.status().isFeeding());
    }

    @Test
    void aUatLineWithoutATimeThatWaitedIsStale() {
        use(FakeReceiver.Kind.UAT);
        receiver.silent = true;
        relay.audit.selfDescribing = false;
        station.runFor(SECOND);
        station.world.pause(3 * SECOND);
        receiver.send(("-" + "0a".repeat(18) + ";\n-" + "0b".repeat(18) + ";t=1.5;\n").getBytes(US_ASCII));
        station.runFor(5 * SECOND);

        assertEquals(1L, relay.audit.receptions);
        assertEquals(1L, station.source().leftOut().get(LeftOut.STALE));
    }

    @Test
    void aUatStationDeclaresNoClockStampsLegacyLinesAndRefuses1090() {
        use(FakeReceiver.Kind.UAT);
        receiver.silent = true;
        relay.audit.selfDescribing = false;
        station.runFor(SECOND);
        receiver.send(("-" + "0a".repeat(18) + ";\n*1234;\n").getBytes(US_ASCII));
        long micros = station.world.wallMillis() * 1000 & Reception.COUNTER_MASK;
        station.runFor(2 * SECOND);

        assertEquals(1, relay.audit.receptions);
        relay.audit.recent.getLast().forEach(heard -> assertEquals(micros, heard.counter(), 500_000));
        assertEquals(0, relay.audit.clock());
        assertEquals(1, station.source().leftOut().get(LeftOut.WRONG_BAND));
    }

    @ParameterizedTest
    @EnumSource
    void aHundredMegabytesOfNoiseCostNoMemoryAndAHandfulOfLines(FakeReceiver.Kind kind) {
        use(kind);
        receiver.silent = true;
        station.runFor(SECOND);
        long before = Footprint.of(station.feeder());
        SplittableRandom random = new SplittableRandom(kind.ordinal());
        byte[] noise = new byte[4000];
        for (int i = 0; i < 25_000; i++) {
            random.nextBytes(noise);
            receiver.send(noise);
            station.runFor(i < 20 ? 100 : 4);
        }

        assertTrue(receiver.bytesRead() > 99_000_000);
        assertEquals(0, relay.audit.batches);
        assertEquals(before, Footprint.of(station.feeder()), 4096);
        assertTrue(station.world.logLines <= 5);
        assertTrue(station.source().problem().toString().startsWith("bytes but no frames"));
    }
}
