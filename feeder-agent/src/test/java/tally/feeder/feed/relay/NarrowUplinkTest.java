package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;

class NarrowUplinkTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    private void narrow(FakeRelay which, int perSecond, double capacity) {
        station.receiver.everyMillis = 200;
        station.receiver.burst = perSecond / 5;
        which.route.bytesPerSecond = (int) (capacity * 1.04 * (24 * perSecond + 186));
    }

    /** The share of a minute's receptions that arrives. */
    private double shareOfAMinute(FakeRelay which) {
        long heard = station.receiver.taken;
        long arrived = which.audit.receptions;
        which.audit.slowestMillis = 0;
        station.runFor(MINUTE);
        return (double) (which.audit.receptions - arrived) / (station.receiver.taken - heard);
    }

    @ParameterizedTest
    @CsvSource({
        "100, 0.3, 100, 0",
        "100, 0.7, 600, 0",
        "1000, 0.3, 100, 0",
        "2000, 0.05, 300, 0",
        "600, 0.8, 50, 0",
        "600, 0.5, 50, 4000"
    })
    void thePictureIsLiveAndTheLineIsUsed(int perSecond, double capacity, long roundTrip, long bloat) {
        narrow(relay, perSecond, capacity);
        relay.route.roundTripMillis = roundTrip;
        relay.route.bloatMillis = bloat;
        station.runFor(3 * MINUTE);

        assertEquals(0.85, shareOfAMinute(relay) / capacity, 0.2);
        assertTrue(relay.audit.slowestMillis <= 6 * SECOND + 2 * bloat, relay.audit.slowestMillis + " ms");
        assertFalse(station.status().isFeeding());
        assertEquals(1, station.world.logged("WARN line: the line carries less").size());
        assertTrue(station.status().problem().toString().contains("budget"));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.05, 0.5})
    void allIsSentWithinAMinuteOfThereBeingRoomAndEveryLossIsCounted(double capacity) {
        narrow(relay, 1000, capacity);
        station.runFor(3 * MINUTE);
        relay.route.bytesPerSecond = 0;
        station.runFor(MINUTE);

        assertEquals(1, shareOfAMinute(relay), 0.001);
        assertTrue(station.status().isFeeding());
        station.stop();
        assertEquals(station.status().lineDropped(), relay.audit.dropped);
        assertEquals(
                station.receiver.taken,
                relay.audit.receptions
                        + relay.audit.dropped
                        + station.statusOf(relay).missedReceptions(),
                1000);
    }

    @Test
    void aLineThatIsBarelyTooNarrowIsThinnedBeforeItLoses() {
        narrow(relay, 200, 0.93);
        station.runFor(10 * MINUTE);

        assertTrue(shareOfAMinute(relay) > 0.75);
        assertTrue(relay.audit.slowestMillis < 6 * SECOND);
    }

    @ParameterizedTest
    @EnumSource(names = {"HEALTHY", "DOWN"})
    void oneRelaysLineThinsNoOthersFeed(FakeRelay.Mood other) {
        station.addRelay("south").become(other);
        narrow(relay, 200, 0.5);
        station.runFor(5 * MINUTE);

        assertEquals(0, station.status().lineDropped());
        assertTrue(station.statusOf(relay).missedBatches() > 0);
    }

    @Test
    void twoNarrowLinesAreThinnedToTheWider() {
        FakeRelay south = station.addRelay("south");
        narrow(relay, 500, 0.2);
        narrow(south, 500, 0.6);
        station.runFor(4 * MINUTE);

        assertTrue(shareOfAMinute(south) > 0.45);
        assertTrue(south.audit.slowestMillis < 6 * SECOND);
    }

    @Test
    void aRelayThatHasGoneForGoodDoesNotPreventThinning() {
        station.addRelay("south").become(FakeRelay.Mood.DOWN);
        narrow(relay, 100, 0.5);
        station.runFor(12 * MINUTE);

        assertTrue(shareOfAMinute(relay) > 0.3);
        assertTrue(relay.audit.slowestMillis < 6 * SECOND);
    }

    @Test
    void whatOneSessionMeasuredDoesNotThinTheNext() {
        narrow(relay, 200, 0.3);
        station.runFor(2 * MINUTE);
        relay.reset();
        relay.route.bytesPerSecond = 0;
        station.runFor(SECOND);
        long dropped = station.status().lineDropped();
        station.runFor(MINUTE);

        assertEquals(dropped, station.status().lineDropped());
    }

    @Test
    void aRelayThatArchivesIsThinnedForAndMissesNoBatch() {
        relay.greeting = FakeRelay.archivingGreeting();
        narrow(relay, 500, 0.3);
        station.runFor(4 * MINUTE);

        assertTrue(shareOfAMinute(relay) > 0.2);
        assertTrue(relay.audit.slowestMillis < 6 * SECOND);
        assertEquals(0, station.statusOf(relay).missedBatches());
    }

    @ParameterizedTest
    @ValueSource(doubles = {1.1, 1.5, 3})
    void thinningEndsWithinAMinuteOfThereBeingRoomThoughAnArchivesBacklogStillDrains(double room) {
        relay.greeting = FakeRelay.archivingGreeting();
        narrow(relay, 500, 0.5);
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(10 * MINUTE);
        relay.mood = FakeRelay.Mood.HEALTHY;
        narrow(relay, 500, 0.5);
        station.runFor(3 * MINUTE);
        assertTrue(station.status().lineDropped() > 0, "the narrow line is thinned for");

        narrow(relay, 500, room);
        station.runFor(MINUTE);
        long dropped = station.status().lineDropped();
        station.runFor(5 * MINUTE);

        assertEquals(dropped, station.status().lineDropped());
        assertEquals(0, station.statusOf(relay).missedBatches());
    }
}
