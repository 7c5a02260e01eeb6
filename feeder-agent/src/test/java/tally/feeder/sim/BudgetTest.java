package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BudgetTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    @Test
    void hoursOfOutagesAndARestartStayJustWithinTheBudget() {
        double share = MeteredMonth.shareOfBudget(1, 4 * HOUR);

        assertTrue(share >= 0.9 && share <= 1, "" + share);
    }

    @Test
    void aBudgetIsHealthyCountsWhatItDropsAndCoversAllRelays() {
        FakeRelay second = station.addRelay("south");
        station.settings += "budget = 4 GB\n";
        station.receiver.burst = 100;
        station.runFor(10 * MINUTE);
        assertTrue(station.status().isFeeding());
        station.stop();

        assertEquals(4e9 / 32 / 144, relay.route.lineBytes + second.route.lineBytes, 4e9 / 32 / 144 / 50);
        assertEquals(station.receiver.taken, relay.audit.receptions + relay.audit.dropped);
        assertEquals(
                List.of(0L, relay.audit.dropped),
                List.of(
                        station.status().ceilingDropped(),
                        station.status().budget().dropped()));
        assertTrue(relay.audit.slowestMillis <= 1100, "no latency is added: " + relay.audit.slowestMillis);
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

        assertEquals(1, (double) station.status().budget().chargedBytes() / relay.route.lineBytes, 0.2);
    }

    @Test
    void aQuietNightPaysForABusyDay() {
        station.settings += "budget = 2 GB\n";
        station.receiver.burst = 0;
        station.runFor(8 * HOUR);
        long before = relay.route.lineBytes;
        station.receiver.burst = 100;
        station.runFor(10 * MINUTE);

        assertEquals(3, (relay.route.lineBytes - before) / (2e9 / 32 / 144), 0.2);
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOODING", "RESETTING", "BABBLING", "STALLED"})
    void noRelayCanSpendMoreOrStarveAnother(FakeRelay.Mood mood) {
        FakeRelay bad = station.addRelay("south");
        bad.become(mood);
        station.settings += "budget = 4 GB\n";
        station.receiver.burst = 100;
        station.runFor(HOUR);

        assertTrue(relay.route.lineBytes + bad.route.lineBytes <= 4e9 / 31 / 24);
        assertTrue(relay.audit.batches > 3300, relay.audit.batches + " batches");
    }
}
