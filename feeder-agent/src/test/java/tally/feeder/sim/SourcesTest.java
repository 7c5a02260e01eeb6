package tally.feeder.sim;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.source.SourceReport;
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

        for (String command : List.of("\u001a1C", "\u001a1E", "\u001a1H", "\u001a1h", "#00\r", "#43-12\n")) {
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
        assertFalse(station.report().isFeeding());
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

        assertTrue(station.report().isFeeding() && relay.audit.receptions > 0);
    }

    @ParameterizedTest
    @EnumSource
    void aSourceThatIsMissingForHoursIsBackWithinTenSeconds(FakeReceiver.Kind kind) {
        use(kind);
        receiver.baud = 3_000_000;
        receiver.unplug();
        station.runFor(3 * HOUR);
        assertEquals(SourceReport.State.FAILING, station.source().state());
        receiver.plugged = true;
        station.runFor(12 * SECOND);

        assertTrue(station.report().isFeeding() && relay.audit.receptions > 0);
        assertEquals(1, station.world.logged("Trying again").size());
    }

    @ParameterizedTest
    @CsvSource({"TCP, 2", "SERIAL, 1", "UAT, 1"})
    void silenceIsAFaultOnlyOnADecodersPort(FakeReceiver.Kind kind, int connections) {
        use(kind);
        station.runFor(10 * SECOND);
        receiver.silent = true;
        station.runFor(148 * SECOND);
        assertEquals(SourceReport.State.QUIET, station.source().state());
        station.runFor(5 * SECOND);

        assertEquals(connections, receiver.connections);
    }

    @Test
    void aSilentPortGetsAHintAboutInputPortsAndIsNeverWrittenTo() {
        use(FakeReceiver.Kind.TCP);
        receiver.silent = true;
        station.runFor(HOUR);

        assertEquals(1, station.world.logged("30004 and 30104").size());
        assertFalse(station.report().isFeeding());
        assertEquals("", written());
    }

    @Test
    void aWrongPortIsNamedWithTheRightOne() {
        use(FakeReceiver.Kind.TCP);
        receiver.silent = true;
        station.runFor(SECOND);
        receiver.send("MSG,3,1,1,4CA2D6\r\n".getBytes(US_ASCII));
        station.runFor(SECOND);

        assertTrue(station.source().problem().toString().matches(".*SBS.*30005"));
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
        assertTrue(station.world.logLines <= 5
                && station.source().problem().toString().startsWith("bytes but no frames"));
    }
}
