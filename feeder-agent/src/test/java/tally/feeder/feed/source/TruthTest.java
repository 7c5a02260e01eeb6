package tally.feeder.feed.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.sim.Audit;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.sim.World;

/** Only this antenna's receptions are signed, and only true things are said of their counter. */
class TruthTest {
    private static final long SECOND_12MHZ = 12_000_000;

    private final Station station = new Station();
    private final World world = station.world;
    private final FakeRelay relay = station.addRelay("north");
    private final Audit audit = relay.audit;

    private void start() {
        station.receiver.silent = true;
        audit.selfDescribing = false;
        station.runFor(SECOND);
    }

    /** Each counter is one reception; a negative one is a receiver id. */
    private void send(long... counters) {
        ByteBuffer out = ByteBuffer.allocate(4096);
        Reception heard = new Reception();
        for (long counter : counters) {
            heard.set(Reception.MODE_AC, counter, 9, new byte[] {1, 2}, 0, 2);
            if (counter < 0) {
                BeastEncoder.receiverId(-counter, out);
            } else {
                BeastEncoder.reception(heard, out);
            }
        }
        station.receiver.send(Arrays.copyOf(out.array(), out.position()));
        station.runFor(SECOND);
    }

    private void sendText(String text) {
        station.receiver.send(text.getBytes(ISO_8859_1));
        station.runFor(SECOND);
    }

    private void tick(long from, long perSecond, int seconds) {
        for (int i = 0; i < seconds; i++) {
            send(from + i * perSecond);
        }
    }

    /** The epoch of each reception so far. */
    private List<Long> epochs() {
        station.runFor(SECOND);
        return audit.recent.stream()
                .flatMap(batch -> Collections.nCopies((int) batch.count(), batch.epoch()).stream())
                .toList();
    }

    @Test
    void onlyAStepBackOfMoreThanASecondIsAReset() {
        start();
        long late = 100 * SECOND_12MHZ - 655_360;
        send(100 * SECOND_12MHZ, late, 99 * SECOND_12MHZ, 5000 * SECOND_12MHZ, 4999 * SECOND_12MHZ - 1);

        assertEquals(List.of(0L, 0L, 0L, 0L, 1L), epochs());
        assertEquals(1, audit.clock());
    }

    @Test
    void aWrapAReopeningAndAChangeOfIdEachBeginAnEpoch() {
        start();
        send(-7, Reception.COUNTER_MASK - 1, 5, -8, 6);
        station.receiver.restart();
        station.runFor(3 * SECOND);
        send(7);

        assertEquals(List.of(0L, 1L, 2L, 3L), epochs());
    }

    @Test
    void twoClocksArePublishedAsUnknownSaidOnceAndRecoverAfterTenCalmMinutes() {
        start();
        for (int i = 0; i < 30; i++) {
            send((100 + i) * SECOND_12MHZ, (98 + i) * SECOND_12MHZ + 1);
        }
        assertEquals(60, epochs().size());
        assertEquals(2, Collections.max(epochs()));
        tick(200 * SECOND_12MHZ, SECOND_12MHZ, 590);
        assertEquals(0, audit.clock());
        tick(790 * SECOND_12MHZ, SECOND_12MHZ, 20);

        assertEquals(1, audit.clock());
        assertEquals(3, Collections.max(epochs()));
        assertEquals(1, world.logged("two clocks").size());
    }

    @Test
    void anAggregateIsWithheldExplainedAndRecoversAfterTenCalmMinutes() {
        start();
        for (int i = 0; i < 30; i++) {
            send(-1 - i % 2, 100 + i);
        }
        assertEquals(3, epochs().size());
        assertEquals(27, station.source().leftOut().get(LeftOut.AGGREGATE));
        assertFalse(station.status().isFeeding());
        tick(200, SECOND_12MHZ, 620);

        assertEquals(23, epochs().size(), 2);
        assertTrue(station.status().isFeeding());
        assertEquals(1, world.logged("it is an aggregate").size());
    }

    @Test
    void forwardedResultsUnderAnotherIdAreNoAggregate() {
        start();
        for (int i = 0; i < 10; i++) {
            send(-1, 100 + i, -2, 0xFF004D4C4154L, -3, 0xFF004D4C4155L);
        }

        assertEquals(Collections.nCopies(10, 0L), epochs());
        assertEquals(10, station.source().leftOut().get(LeftOut.MLAT_RESULTS));
        assertEquals(10, station.source().leftOut().get(LeftOut.CONVERTED_UAT));
    }

    @Test
    void aPortWithOnlyResultsDoesNotLookHealthy() {
        start();
        tick(0xFF004D4C4154L, 0, 25);

        assertTrue(station.source().problem().toString().contains("only multilateration results"));
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 3", "17, 159, 4", "53, 255, 4", "17, 160, 0"})
    void aRadarcapeIsKnownByTwoStatusFramesThatAgree(int switches, int gps, int clock) {
        start();
        status(switches, gps);
        assertEquals(1, audit.clock());

        status(switches, gps);
        assertEquals(clock, audit.clock());
        assertEquals(1, world.logged("its status frames say").size());
    }

    private void status(int switches, int gps) {
        sendText("\u001a4\0\0\0\0\0\1\0" + (char) switches + "\0" + (char) gps + "\0".repeat(11));
        station.runFor(100);
    }

    @Test
    void aFlickeringFixIsOneReceiverInOneEpoch() {
        start();
        for (int i = 0; i < 20; i++) {
            status(17, i / 2 % 2 == 0 ? 160 : 159);
            send(2L * i + 1 << 30);
        }

        assertEquals(4, audit.clock());
        assertEquals(0, Collections.max(epochs()));
        assertEquals(List.of(), world.logged("two clocks"));
    }

    @Test
    void aResetAmongStaleReceptionsStillPartsTheEpochs() {
        start();
        send(5 * SECOND_12MHZ);
        world.pause(MINUTE);
        send(1000);
        send(61 * SECOND_12MHZ);

        assertEquals(List.of(0L, 1L), epochs());
    }

    @Test
    void oneImpossibleValueDisprovesGpsTime() {
        start();
        tick(1000L << 30, 1L << 30, 12);
        assertEquals(4, audit.clock());

        send((1012L << 30) + 1_000_000_000);
        tick(1013L << 30, 1L << 30, 30);
        assertEquals(0, audit.clock());
        assertEquals(1, world.logged("cannot be GPS time").size());
    }

    @Test
    void framesWithoutACounterInATimedStreamCameFromElsewhere() {
        start();
        sendText("\u001a3\0\0\0\0\0\0\1\u0096" + "x".repeat(13));
        send(100, 0);
        station.runFor(2 * MINUTE);
        send(0, 200);

        assertEquals(2, epochs().size());
        assertEquals(3, station.source().leftOut().get(LeftOut.UNTIMED));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\u001a1\0\0\0\0\0\1\t\1\2|\u001a3torn", "@0000000000011234;\n|@00001234;\n"})
    void aDamagedStreamIsWithheldAndRecoversAfterTenCalmSeconds(String wholeAndTorn) {
        String[] forms = wholeAndTorn.split("\\|");
        start();
        sendText((forms[0].repeat(22) + forms[1]).repeat(30) + forms[0]);
        assertTrue(station.status().isFeeding(), "nine in 200 are borne");

        sendText((forms[1] + forms[0].repeat(3)).repeat(30));
        long published = station.source().receptions();
        assertEquals(ProblemKind.DAMAGED_STREAM, station.source().problem().kind());
        assertTrue(published < 661 + 10, "" + published);

        for (int second = 0; second < 12; second++) {
            sendText(forms[0]);
            assertTrue(second > 7 || station.source().receptions() == published);
        }
        assertTrue(station.status().isFeeding());
        assertTrue(station.source().receptions() > published);
    }

    @Test
    void gpsTimeIsKnownByItsRateAndMidnightIsAnEpoch() {
        start();
        tick(86_385L << 30, 1L << 30, 9);
        assertEquals(1, audit.clock());
        tick(86_394L << 30, 1L << 30, 6);
        assertEquals(4, audit.clock());
        send((86_399L << 30) + 900_000_000, (86_399L << 30) + 845_000_000, 1000);

        assertEquals(List.of(0L, 0L, 1L), epochs().subList(15, 18));
    }

    @Test
    void aCounterAtNoKnownRateIsNotCalledDump1090() {
        start();
        tick(1, 20_000_000, 23);

        assertEquals(0, audit.clock());
    }

    @ParameterizedTest
    @CsvSource({
        "auto, @0000000000FF1234;, 1",
        "beast, @0000000000FF1234;, 2",
        "beast, *1234;, 0",
        "auto, *1234;0000ABCD;0A;1F00;, 0"
    })
    void textDeclaresOnlyAClockThatItHas(String setting, String line, int clock) {
        station.settings += "clock = " + setting + "\n";
        start();
        sendText(line + "\n");
        sendText(line + "\n");

        assertEquals(2, epochs().size());
        assertEquals(clock, audit.clock());
        assertEquals(
                line.equals("*1234;") ? 1 : 0,
                world.logged("conversions from UAT cannot be told apart").size());
    }
}
