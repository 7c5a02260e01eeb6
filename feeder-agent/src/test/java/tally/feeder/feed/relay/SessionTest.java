package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.LeftOut;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.sim.World;
import tally.feeder.wire.WireRecord;

class SessionTest {
    private final Station station = new Station();
    private final World world = station.world;
    private final FakeRelay relay = station.addRelay("north");

    @Test
    void anEmptySkySendsHeartbeatsAndInfoButNoBatchAndIsHealthy() {
        station.receiver.burst = 0;
        station.runFor(21 * MINUTE);

        assertEquals(0, relay.audit.batches);
        assertEquals(3, relay.audit.infos.size());
        assertTrue(relay.heartbeats >= 38);
        assertTrue(relay.sessions == 1);
        assertTrue(station.status().isFeeding());
    }

    @Test
    void aCaptivePortalIsNamedAndTheRelayIsFedSoonAfterTheLogin() {
        relay.become(FakeRelay.Mood.PORTAL);
        station.runFor(20 * MINUTE);
        assertEquals(1, world.logged("captive portal").size());
        assertTrue(relay.dialledAt.size() > 20, "it is tried every minute");
        relay.become(FakeRelay.Mood.HEALTHY);

        assertTrue(station.runUntil(relay::isConnected, 61 * SECOND));
    }

    @Test
    void aResetDuringTheHandshakeSuggestsAWrongKey() {
        relay.become(FakeRelay.Mood.TRICKLING);
        station.runFor(2 * SECOND);
        relay.reset();
        station.runFor(100);

        assertEquals(
                ProblemKind.HANDSHAKE_CLOSED.with(), station.statusOf(relay).problem());
    }

    @Test
    void aFaultOfThisMachineDuringTheHandshakeIsNotBlamedOnTheKey() {
        Problem fault = ProblemKind.SYSTEM_ERROR.with("cannot list /proc/self/fd");
        relay.become(FakeRelay.Mood.TRICKLING);
        station.runFor(2 * SECOND);
        relay.breakWith(fault.exception());
        station.runFor(100);

        assertEquals(fault, station.statusOf(relay).problem());
    }

    @Test
    void aWelcomeInAnotherVersionGetsNothing() {
        relay.greeting = List.of(new WireRecord.Welcome(2));
        station.runFor(MINUTE);

        assertTrue(relay.sessions > 1);
        assertTrue(relay.audit.infos.isEmpty());
        assertTrue(relay.audit.batches == 0);
    }

    @ParameterizedTest
    @CsvSource({"2, it is full", "3, shutting down", "4, admit the key", "5, broke the protocol", "77, (77)"})
    void eachGoodbyeIsPutInWordsAndWaitedOut(int reason, String words) {
        station.runFor(SECOND);
        relay.say(new WireRecord.Goodbye(reason, 90));
        station.runFor(90 * SECOND + 50);
        assertEquals(1, relay.dialledAt.size());
        station.runFor(2 * SECOND);

        assertTrue(relay.isConnected());
        assertEquals(1, world.logged(words).size());
    }

    @Test
    void aRateLimitBindsThatRelayAloneAndShows() {
        FakeRelay frugal = station.addRelay("frugal");
        frugal.greeting = List.of(new WireRecord.Welcome(1), new WireRecord.RateLimit(10_000, 1));
        station.receiver.burst = 500;
        station.runFor(100 * SECOND);

        assertEquals(1_065_519, frugal.audit.bytes, 60_000);
        assertEquals(RelayStatus.State.BEHIND, station.statusOf(frugal).state());
        assertEquals(RelayStatus.State.FEEDING, station.statusOf(relay).state());
        assertEquals(1, world.logged("more slowly than they are made").size(), world.log.toString());
    }

    @Test
    void theCeilingCountsWhatItDropsInTheBatches() {
        station.settings += "ceiling = 10000\n";
        station.receiver.burst = 500;
        station.runFor(MINUTE);
        assertFalse(station.status().isFeeding());
        station.stop();

        assertEquals(610_000 / 24.0, relay.audit.receptions, 300);
        assertEquals(station.receiver.taken, relay.audit.receptions + relay.audit.dropped);
    }

    @Test
    void twentyThousandASecondAreSealedEarlyAndNoneIsLostOrLate() {
        station.settings += "ceiling = 600000\n";
        relay.greeting = List.of(new WireRecord.Welcome(1), new WireRecord.RateLimit(10_000_000, 10_000_000));
        station.receiver.burst = 1000;
        station.receiver.everyMillis = 50;
        station.runFor(20 * SECOND);
        station.stop();

        assertEquals(400_000, relay.audit.receptions, 2000);
        assertEquals(station.receiver.taken, relay.audit.receptions);
        assertTrue(relay.audit.slowestMillis <= 1050);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1_700_000_000_000L, 2_147_483_648_000L})
    void aStepOfTheWallClockChangesOnlyTheStatedTimes(long wall) {
        station.runFor(MINUTE);
        long issued = relay.audit.infos.getLast().issuedMillis();
        world.clockStepped = true;
        world.wallOffset = wall - world.now();
        station.runFor(MINUTE + 100);

        assertEquals(2, relay.audit.infos.size());
        assertEquals(Math.max(wall, issued + 1), relay.audit.infos.getLast().issuedMillis());
        assertEquals(120, relay.audit.batches);
        assertEquals(wall + MINUTE, relay.audit.recent.getLast().wallMillis());
    }

    @Test
    void whatGatheredInALongPauseIsStaleAndCostsNeitherTheSessionNorTheSource() {
        station.runFor(MINUTE);
        world.pause(5 * MINUTE);
        station.runFor(6 * MINUTE);
        station.stop();

        assertEquals(1, relay.sessions);
        assertEquals(1, station.receiver.connections);
        long stale = station.source().leftOut().get(LeftOut.STALE);
        assertEquals(300 * 20, stale, 60);
        assertEquals(0, station.status().ceilingDropped());
        assertEquals(
                station.receiver.taken,
                relay.audit.receptions + stale + station.statusOf(relay).missedReceptions());
    }

    @Test
    void aStopIsNotHeldUpByAStalledRelay() {
        FakeRelay stalled = station.addRelay("south");
        station.runFor(10_400);
        stalled.become(FakeRelay.Mood.STALLED);
        station.stop();

        assertTrue(world.now() <= 12_400);
        assertEquals(station.receiver.taken, relay.audit.receptions);
    }
}
