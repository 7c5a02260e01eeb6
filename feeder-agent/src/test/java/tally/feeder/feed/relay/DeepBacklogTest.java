package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.wire.WireRecord;

class DeepBacklogTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    DeepBacklogTest() {
        relay.greeting = FakeRelay.archivingGreeting();
        station.receiver.burst = 100;
    }

    private void outage(FakeRelay.Mood mood, long millis) {
        station.runFor(20 * SECOND);
        relay.become(mood);
        station.runFor(millis);
        relay.become(FakeRelay.Mood.HEALTHY);
    }

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "BLACK_HOLE"})
    void aRelayThatArchivesLosesNothingAndTheMemoryIsReturned(FakeRelay.Mood mood) {
        outage(mood, 20 * MINUTE);
        assertTrue(station.world.allocatedBytes > 11 << 20);
        assertTrue(station.runUntil(() -> relay.sessions == 2, 61 * SECOND));
        station.runFor(15 * SECOND);

        assertTrue(station.status().isFeeding(), "it is paced by the relay's limit alone");
        assertTrue(station.world.allocatedBytes < 1 << 20);
        station.stop();
        assertEquals(station.receiver.taken, relay.audit.receptions);
    }

    @Test
    void hoursOfFeedingTakeNoMoreMemoryThanTheFirst() {
        station.receiver.burst = 1;
        station.runFor(60 * MINUTE);
        long first = station.world.allocatedBytes;
        station.runFor(120 * MINUTE);

        assertEquals(first, station.world.allocatedBytes, 64 << 10);
    }

    @Test
    void whatEveryRelayHasSurelyReadIsNotKept() {
        station.receiver.burst = 1250;
        station.runFor(20 * SECOND);
        long perSecond = station.status().sentBytes() / 20;
        station.runFor(MINUTE);

        assertTrue(station.world.allocatedBytes < 10 * perSecond, station.world.allocatedBytes + " bytes");
    }

    @Test
    void pastThirtyTwoMebibytesTheOldestIsMissedAndCounted() {
        station.receiver.burst = 1250;
        outage(FakeRelay.Mood.DOWN, 6 * MINUTE);
        assertEquals(32.2, station.world.allocatedBytes / (double) (1 << 20), 0.2);
        station.runFor(2 * MINUTE);
        station.stop();

        long missed = station.statusOf(relay).missedReceptions();
        assertTrue(missed > 0);
        assertEquals(station.receiver.taken, relay.audit.receptions + missed);
    }

    @Test
    void anotherRelayIsSentNothingStaleMeanwhile() {
        FakeRelay live = station.addRelay("south");
        station.world.after(MINUTE, () -> live.become(FakeRelay.Mood.DOWN));
        station.world.after(3 * MINUTE, () -> live.become(FakeRelay.Mood.HEALTHY));
        outage(FakeRelay.Mood.DOWN, 5 * MINUTE);

        assertTrue(live.audit.slowestMillis < 32 * SECOND);
        assertTrue(station.statusOf(live).missedBatches() > 80);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRelayThatHasStoppedArchivingIsSentNothingStale(boolean statesALimit) {
        outage(FakeRelay.Mood.DOWN, 3 * MINUTE);
        relay.greeting = statesALimit ? FakeRelay.usualGreeting() : List.of(new WireRecord.Welcome(1));
        station.runFor(2 * MINUTE);

        assertTrue(relay.audit.slowestMillis < 32 * SECOND);
        assertTrue(station.status().isFeeding());
        assertTrue(station.world.allocatedBytes < 1 << 20);
    }

    @Test
    void aHintedRelayGetsNoDeepBacklog() {
        FakeRelay hinted = station.addStranger("hinted");
        hinted.greeting = FakeRelay.archivingGreeting();
        station.settings += "relays = 2\n";
        station.runFor(5 * SECOND);
        relay.say(new WireRecord.RelayList(List.of(hinted.address)));
        assertTrue(station.runUntil(hinted::isConnected, 5 * MINUTE));
        station.runFor(20 * SECOND);
        hinted.become(FakeRelay.Mood.DOWN);
        station.runFor(5 * MINUTE);

        assertTrue(station.world.allocatedBytes < 1 << 20);
    }

    @Test
    void whatWaitsCountsAgainstTheBudget() {
        station.settings += "budget = 2 GB\n";
        outage(FakeRelay.Mood.DOWN, 2 * HOUR);
        station.runFor(2 * MINUTE);

        assertTrue(station.status().isFeeding(), "the backlog is paid for");
        assertEquals(0, station.statusOf(relay).missedBatches());
        assertEquals(0.95, relay.route.uplinkBytes / (2e9 / 32 / DAY * station.world.now()), 0.05);
    }

    @Test
    void aFeederThatStartsWhileItsArchiveIsDownKeepsEverything() {
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(15 * MINUTE);
        relay.become(FakeRelay.Mood.HEALTHY);
        station.runFor(2 * MINUTE);
        station.stop();
        assertEquals(station.receiver.taken, relay.audit.receptions);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatWasKeptSinceTheStartIsNotSentToARelayThatDoesNotArchive(boolean statesALimit) {
        relay.greeting = statesALimit ? FakeRelay.usualGreeting() : List.of(new WireRecord.Welcome(1));
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(3 * MINUTE);
        relay.become(FakeRelay.Mood.HEALTHY);
        station.runFor(2 * MINUTE);
        assertTrue(relay.audit.slowestMillis < 32 * SECOND, "nothing stale arrives");
        assertEquals(List.of(), station.world.logged("more slowly"), "the relay is not blamed for what it missed");
        assertTrue(station.world.allocatedBytes < 1 << 20, "the memory is returned");
    }

    @Test
    void aRelayThatNeverAnswersLeavesTheWholeBudgetToTheOthersOnceItIsAway() {
        station.settings += "budget = 4 GB\n";
        station.addRelay("south").become(FakeRelay.Mood.DOWN);
        station.runFor(20 * MINUTE);
        long before = relay.route.uplinkBytes;
        station.runFor(HOUR);
        assertEquals(1, (relay.route.uplinkBytes - before) / (4e9 / 32 / 24), 0.1);
    }

    @Test
    void whatIsKeptSinceTheStartIsPaidForWhenTheOnlyRelayAppears() {
        station.settings += "budget = 2 GB\n";
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(2 * HOUR);
        relay.become(FakeRelay.Mood.HEALTHY);
        station.runFor(2 * MINUTE);
        assertTrue(station.status().isFeeding(), "the backlog is paid for");
        assertEquals(0, station.statusOf(relay).missedBatches());
    }
}
