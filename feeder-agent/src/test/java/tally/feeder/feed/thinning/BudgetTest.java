package tally.feeder.feed.thinning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.MeteredMonth;
import tally.feeder.sim.Station;

class BudgetTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    @Test
    void hoursOfOutagesAndARestartStayJustWithinTheBudget() {
        double share = MeteredMonth.shareOfBudget(1, 4 * HOUR);

        assertTrue(share >= 0.9, "" + share);
        assertTrue(share <= 1, "" + share);
    }

    @Test
    void aBudgetIsHealthyCountsWhatItDropsAndCoversAllRelays() {
        FakeRelay second = station.addRelay("south");
        station.settings += "budget = 8 GB\n";
        station.receiver.burst = 100;
        station.runFor(10 * MINUTE);
        assertTrue(station.status().isFeeding());
        station.stop();

        assertEquals(8e9 / 32 / 144, relay.route.uplinkBytes + second.route.uplinkBytes, 8e9 / 32 / 144 / 50);
        assertEquals(station.receiver.taken, relay.audit.receptions + relay.audit.dropped);
        assertEquals(0L, station.status().ceilingDropped());
        assertEquals(relay.audit.dropped, station.status().budget().dropped());
        double keptShare = (double) relay.audit.receptions / station.receiver.taken;
        assertEquals(keptShare, station.status().budget().keptShare(), 0.0005);
        assertTrue(relay.audit.slowestMillis <= 1100, "no latency is added: " + relay.audit.slowestMillis);
    }

    @Test
    void aServiceThatRestartsInALoopStaysWithinItsBudget() {
        station.settings += "budget = 1 GB\n";
        station.receiver.burst = 100;
        relay.become(FakeRelay.Mood.DEAF);
        for (int start = 0; start < 100; start++) {
            station.runFor(station.world.between(SECOND, 20 * SECOND));
            station.restart();
            station.receiver.burst = 100;
        }

        assertTrue(relay.sessions > 50, relay.route.uplinkBytes + " bytes");
        assertTrue(relay.route.uplinkBytes <= 1e9 / 31 / DAY * station.world.now(), relay.route.uplinkBytes + " bytes");
    }

    @Test
    void aSmallBudgetSealsEveryFourSecondsButAnEmergencyLeavesWithinOne() {
        station.settings += "budget = 1 GB\n";
        station.receiver.burst = 100;
        relay.audit.selfDescribing = false;
        station.runFor(MINUTE);
        long before = relay.audit.batches;
        station.runFor(MINUTE);
        assertEquals(15, relay.audit.batches - before, 1);

        for (int aircraft = 1; aircraft <= 4; aircraft++) {
            String message = "8dabcd0" + aircraft + "e12aaa00000000000000";
            Reception heard = new Reception();
            heard.set(
                    Reception.MODE_S_LONG,
                    (1L << 36) + 12_000 * station.world.now(),
                    9,
                    HexFormat.of().parseHex(message),
                    0,
                    14);
            ByteBuffer frame = ByteBuffer.allocate(BeastEncoder.MAX_FRAME_BYTES);
            BeastEncoder.reception(heard, frame);
            station.receiver.send(Arrays.copyOf(frame.array(), frame.position()));
            station.runFor(1100);
            assertTrue(
                    HexFormat.of()
                            .formatHex(relay.audit.recent.getLast().signed())
                            .contains(message),
                    message);
            station.runFor(4 * SECOND);
        }
    }

    @Test
    void whatFitsASmallBudgetLeavesEverySecond() {
        station.settings += "budget = 2 GB\n";
        station.receiver.burst = 2;
        station.runFor(MINUTE);
        relay.audit.slowestMillis = 0;
        long dropped = relay.audit.dropped;
        station.runFor(MINUTE);

        assertTrue(relay.audit.slowestMillis <= 1100);
        assertTrue(relay.audit.dropped == dropped);
    }

    @Test
    void retransmissionsAreCharged() {
        station.settings += "budget = 50 GB\n";
        for (int outage = 0; outage < 50; outage++) {
            station.runFor(3 * SECOND);
            relay.become(FakeRelay.Mood.BLACK_HOLE);
            station.runFor(3 * SECOND);
            relay.become(FakeRelay.Mood.HEALTHY);
        }

        assertEquals(1, (double) station.status().budget().chargedBytes() / relay.route.uplinkBytes, 0.2);
    }

    @Test
    void dialsThatFailAreChargedOnceEachAndTheLastErrorAges() {
        station.settings += "budget = 50 GB\n";
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(10 * MINUTE);
        long charged = station.status().budget().chargedBytes();
        relay.become(FakeRelay.Mood.HEALTHY);
        station.runFor(5 * MINUTE);

        assertTrue(charged > 10 * 700, charged + " bytes");
        assertTrue(charged < 30 * 700, charged + " bytes");
        assertEquals(300, station.status().relays().get(0).lastErrorAgoS(), 60);
    }

    @Test
    void aQuietNightPaysForABusyDay() {
        station.settings += "budget = 2 GB\n";
        station.receiver.burst = 0;
        station.runFor(8 * HOUR);
        long before = relay.route.uplinkBytes;
        station.receiver.burst = 100;
        station.runFor(10 * MINUTE);

        assertEquals(3, (relay.route.uplinkBytes - before) / (2e9 / 32 / 144), 0.2);
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOODING", "RESETTING", "BABBLING", "STALLED"})
    void noRelayCanSpendMoreOrStarveAnother(FakeRelay.Mood mood) {
        FakeRelay bad = station.addRelay("south");
        bad.become(mood);
        station.settings += "budget = 8 GB\n";
        station.receiver.burst = 100;
        station.runFor(HOUR);

        assertTrue(relay.route.uplinkBytes + bad.route.uplinkBytes <= 8e9 / 31 / 24);
        assertTrue(relay.audit.batches > 3300, relay.audit.batches + " batches");
    }
}
