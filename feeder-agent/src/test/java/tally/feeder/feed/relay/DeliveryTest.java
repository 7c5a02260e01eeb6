package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.sim.DeliveryAudit;
import tally.feeder.sim.FakeReceiver;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.wire.WireRecord;

/** Faults of the line, with bytes in flight and a relay that meters on arrival. */
class DeliveryTest {
    private Station station;
    private FakeRelay relay;
    private DeliveryAudit audit;

    enum Fault {
        PACKETS_LOST,
        FORGOTTEN,
        RESET,
        RESTARTED,
        FORGOTTEN_WITH_DNS
    }

    private void start(long seed, int perSecond) {
        station = new Station(seed, FakeReceiver.Kind.TCP);
        relay = station.addRelay("north");
        audit = new DeliveryAudit(station);
        station.receiver.everyMillis = 200;
        station.receiver.burst = perSecond / 5;
        relay.route.roundTripMillis = station.world.between(1, 300);
        runFor(station.world.between(12 * SECOND, 14 * SECOND));
    }

    private void runFor(long millis) {
        for (long left = millis; left > 0; left -= 500) {
            station.runFor(Math.min(500, left));
            audit.check(0);
        }
    }

    private void inflict(Fault fault, long millis) {
        relay.become(fault == Fault.RESTARTED ? FakeRelay.Mood.DOWN : FakeRelay.Mood.BLACK_HOLE);
        relay.route.resetsForgotten = fault == Fault.RESET;
        if (fault != Fault.PACKETS_LOST) {
            relay.forgetConnections();
        }
        station.world.name("north", fault == Fault.FORGOTTEN_WITH_DNS ? null : List.of(relay.ip));
        runFor(millis);
        relay.become(FakeRelay.Mood.HEALTHY);
    }

    @ParameterizedTest
    @EnumSource
    void aFaultOfUpToTwentySecondsLosesNothing(Fault fault) {
        for (int seed = 0; seed < 24; seed++) {
            start(seed, seed % 8 == 0 ? 5000 : seed % 8 == 1 ? 5 : 100);
            inflict(fault, seed < 12 ? 20 * SECOND : station.world.between(SECOND, 20 * SECOND));
            runFor(35 * SECOND);

            assertTrue(station.status().isFeeding(), "seed " + seed);
            station.stop();
            assertEquals(station.receiver.taken, relay.audit.receptions, "seed " + seed);
            assertEquals(station.receiver.taken, station.statusOf(relay).sentReceptions(), "seed " + seed);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLongerFaultLosesOnlyWhatIsStaleAndCountsIt(Fault fault) {
        start(1, 50);
        inflict(fault, 50 * SECOND);
        runFor(20 * SECOND);
        station.stop();

        long lost = station.receiver.taken - relay.audit.receptions;
        assertTrue(lost >= 19 * 50, lost + " lost");
        assertTrue(lost <= 30 * 50, lost + " lost");
        assertEquals(lost, station.statusOf(relay).missedReceptions(), 50);
    }

    @Test
    void whatQueuedInAShortStallArrivesWithinTheRelaysLimit() {
        start(7, 5000);
        relay.route.roundTripMillis = 2;
        inflict(Fault.PACKETS_LOST, 3 * SECOND);
        runFor(15 * SECOND);

        assertEquals(1, relay.sessions);
        assertTrue(station.status().isFeeding());
    }

    @Test
    void aStalledConnectionIsKeptIfItAnswersBeforeASecondOneDoes() {
        start(8, 50);
        relay.route.bloatMillis = 7 * SECOND;

        runFor(MINUTE);

        assertEquals(2, relay.dialledAt.size());
        assertEquals(1, relay.sessions);
        assertEquals(2, station.world.open.size(), "the source and the first connection");
    }

    @Test
    void aForgottenConnectionIsReplacedAfterFiveSecondsAndReset() {
        start(8, 50);
        relay.forgetConnections();

        runFor(6500);

        assertEquals(2, relay.sessions);
        assertEquals(2, station.world.open.size());
        assertTrue(station.world.now() - relay.audit.freshAt < 1500);
    }

    @Test
    void aConnectionWithoutProgressIsGivenUpAfterThirtySeconds() {
        start(8, 50);
        relay.become(FakeRelay.Mood.BLACK_HOLE);

        runFor(29 * SECOND);
        assertEquals(RelayStatus.State.BEHIND, station.statusOf(relay).state());
        runFor(3 * SECOND);
        assertEquals(1, station.world.logged("nothing for 30 s").size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSessionOfFiveSecondsResetsTheWaitUnlessTheRelayEndedIt(boolean byRelay) {
        start(9, 5);
        for (int i = 0; i < 30; i++) {
            if (byRelay) {
                relay.say(new WireRecord.Goodbye(WireRecord.Goodbye.LEAVING, 0));
            } else {
                relay.forgetConnections();
            }
            int before = relay.sessions;
            station.runUntil(() -> relay.sessions > before, HOUR);
            runFor(5 * SECOND);
        }

        assertEquals(byRelay, station.world.now() > 6 * MINUTE, station.world.now() + " ms");
    }

    @Test
    void theJournalTurnsWithinEightSeconds() {
        start(1, 50);
        inflict(Fault.FORGOTTEN, 8 * SECOND);

        assertFalse(station.world
                .logged("WARN relay north:10900: it acknowledged nothing")
                .isEmpty());
    }

    @Test
    void aFullBacklogNearTheCeilingDrainsWithinAMinute() {
        start(2, 5300);
        inflict(Fault.RESTARTED, 28 * SECOND);
        runFor(MINUTE);

        assertTrue(station.status().isFeeding());
    }

    @Test
    void connectionsThatWorkAndAreCutLoseNothing() {
        start(4, 50);
        for (int cut = 0; cut < 30; cut++) {
            relay.reset();
            runFor(20 * SECOND);
        }
        station.stop();

        assertEquals(station.receiver.taken, relay.audit.receptions);
    }

    @Test
    void theBytesSentAddUpOverSessions() {
        start(4, 50);
        long first = station.statusOf(relay).sentBytes();
        relay.reset();
        runFor(10 * SECOND);

        // The first lasted about 13 s, and the second sent 10 s and a repeat of up to 5.
        assertEquals(2, relay.sessions);
        assertEquals(2.0, (double) station.statusOf(relay).sentBytes() / first, 0.35);
    }

    @Test
    void anOutageDoesNotLowerTheProjectedUpload() {
        start(5, 100);
        inflict(Fault.RESTARTED, 5 * MINUTE);
        runFor(2 * MINUTE);

        long month = 30L * 86_400 * (100 * 24 + 186);
        assertEquals(month, station.status().projectedBytesPerMonth(), month / 50.0);
    }

    @Test
    void eachSessionBeginsWithAnInfoOfItsOwnTime() {
        start(4, 50);
        long resetAt = station.world.wallMillis();
        relay.reset();
        runFor(5 * SECOND);

        assertTrue(relay.audit.infos.getLast().issuedMillis() > resetAt);
    }

    @Test
    void aStopOnAGoodLineDoesNotWaitOutItsTimeout() {
        start(5, 50);
        long began = station.world.now();
        station.stop();

        assertTrue(station.world.now() - began < 1500);
        assertEquals(station.receiver.taken, relay.audit.receptions);
    }

    @Test
    void aStopSaysWhatWasNotAcknowledged() {
        start(5, 50);
        inflict(Fault.FORGOTTEN, 3 * SECOND);
        long began = station.world.now();
        station.stop();

        long lacking = station.statusOf(relay).missedReceptions();
        assertTrue(station.world.now() - began <= 2500);
        assertTrue(lacking >= station.receiver.taken - relay.audit.receptions);
        assertEquals(
                1,
                station.world
                        .logged("Not sent: " + lacking + " receptions to north:10900")
                        .size());
    }

    @Test
    void waitsStopAtFourSecondsForAMinuteAndThenAtForty() {
        start(6, 5);
        long failedAt = station.world.now();
        inflict(Fault.RESTARTED, 10 * MINUTE);

        for (int i = 2; i < relay.dialledAt.size(); i++) {
            long gap = relay.dialledAt.get(i) - relay.dialledAt.get(i - 1);
            long since = relay.dialledAt.get(i - 1) - failedAt;
            assertTrue(
                    gap <= (since < 58 * SECOND ? 6100 : 60_100) && (since < 3 * MINUTE || gap >= 39_900),
                    since + ": " + gap);
        }
    }
}
