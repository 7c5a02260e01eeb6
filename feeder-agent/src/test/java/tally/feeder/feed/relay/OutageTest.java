package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.sim.FakeReceiver;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.FakeRelay.Mood;
import tally.feeder.sim.Station;
import tally.feeder.sim.World;
import tally.feeder.wire.WireRecord;

class OutageTest {
    private Station station = new Station();
    private World world = station.world;
    private FakeRelay relay = station.addRelay("north");

    @Test
    void whatARelayAcknowledgedAndNeverReadIsSentAgain() {
        for (int seed = 0; seed < 40; seed++) {
            station = new Station(seed, FakeReceiver.Kind.TCP);
            relay = station.addRelay("north");
            station.receiver.burst = 50;
            station.runFor(61 * SECOND + 37 * seed);
            relay.become(Mood.DEAF);
            station.runFor(4 * SECOND);
            relay.become(Mood.DOWN);
            station.runFor(10 * SECOND);
            relay.become(Mood.HEALTHY);
            station.runFor(30 * SECOND);
            station.stop();

            assertEquals(station.receiver.taken, relay.audit.receptions, "seed " + seed);
        }
    }

    @Test
    void aLongOutageLosesOnlyWhatAgedOutAndCountsIt() {
        station.runFor(MINUTE + 500);
        relay.become(Mood.DOWN);
        station.runFor(2 * MINUTE);
        assertFalse(station.status().isFeeding());
        relay.become(Mood.HEALTHY);
        station.runFor(5 * MINUTE);
        station.stop();

        assertEquals(
                station.receiver.taken,
                relay.audit.receptions + station.statusOf(relay).missedReceptions());
        assertTrue(relay.audit.slowestMillis > 29 * SECOND);
        assertTrue(relay.audit.slowestMillis <= 31 * SECOND);
        assertEquals(1, world.logged("connected; it missed").size());
    }

    @Test
    void aStalledRelayDelaysNoOtherAndDoesNotLookHealthy() {
        FakeRelay stalled = station.addRelay("south");
        stalled.window = 4096;
        station.runFor(MINUTE);
        stalled.become(Mood.STALLED);
        station.runFor(13 * SECOND);
        assertEquals(RelayStatus.State.BEHIND, station.statusOf(stalled).state());
        station.runFor(MINUTE);

        assertTrue(relay.audit.slowestMillis <= 1050);
        assertFalse(world.logged("acknowledged nothing for").isEmpty());
        assertTrue(stalled.dialledAt.size() > 1);
    }

    @Test
    void aRelayThatAcknowledgesAndSaysNothingShowsAfterTwoHeartbeatsAndIsLeftAfterTwoMinutes() {
        relay.heartbeatMillis = DAY;
        station.runFor(71 * SECOND);
        assertEquals(RelayStatus.State.SILENT, station.statusOf(relay).state());

        station.runFor(50 * SECOND);
        assertEquals(
                "it was silent for 120 s", station.statusOf(relay).lastError().toString());
    }

    @Test
    void retriesDoubleToFiveMinutesAndOnlyALastingSessionResetsThem() {
        relay.greeting = List.of(new WireRecord.Welcome(1), new WireRecord.Goodbye(3, 0));
        station.runFor(HOUR);
        for (int i = 1; i < relay.dialledAt.size(); i++) {
            long floor = Math.min(300 * SECOND, SECOND << i - 1);
            long gap = relay.dialledAt.get(i) - relay.dialledAt.get(i - 1);
            assertTrue(gap >= floor, "wait " + i + " was " + gap);
            assertTrue(gap <= floor * 3 / 2 + 100, "wait " + i + " was " + gap);
        }
        relay.greeting = FakeRelay.usualGreeting();
        station.runFor(10 * MINUTE);
        relay.reset();
        station.runFor(1600);

        assertTrue(relay.isConnected());
    }

    @Test
    void noRelayCanAskForMoreThanADayAndTheVersionGoodbyeIsExplained() {
        relay.greeting = List.of(new WireRecord.Goodbye(1, 0xFFFF_FFFFL));
        station.receiver.burst = 0;
        station.runFor(DAY - MINUTE);
        assertEquals(1, relay.dialledAt.size());
        assertEquals(1, world.logged("no longer takes wire version 1").size());
        station.runFor(2 * MINUTE);

        assertEquals(2, relay.dialledAt.size());
    }

    @Test
    void aDayWithEverythingDownStaysUnderFourHundredLines() {
        IntStream.range(1, 8).forEach(i -> station.addRelay("relay" + i));
        station.named.forEach(each -> each.become(Mood.DOWN));
        station.receiver.unplug();
        station.runFor(DAY);

        assertTrue(world.logLines < 400, world.logLines + " lines");
        assertEquals(288, world.logged("Last 5 min").size());
        assertTrue(world.watchdogAt > DAY - 11 * SECOND, "an outage is no reason to restart");
    }

    @Test
    void aDayOfFlappingStaysUnderFourHundredLines() {
        station.receiver.everyMillis = MINUTE;
        for (long at = 0; at < DAY; at += 70 * SECOND) {
            world.after(at, relay::reset);
        }
        station.runFor(DAY);

        assertTrue(world.logLines < 400, world.logLines + " lines");
        assertFalse(world.logged("similar lines not logged").isEmpty());
    }

    @Test
    void aHelperThatHangsStarvesTheWatchdog() {
        station.runFor(MINUTE);
        world.helperStuck = true;
        station.runFor(MINUTE);

        assertTrue(world.watchdogAt <= MINUTE);
        assertEquals("STATUS=degraded: a system call hangs", world.status);
    }

    @Test
    void everyAddressIsTriedUntilOneCompletesTheHandshake() {
        FakeRelay impostor = station.addStranger("impostor");
        world.name("north", List.of(World.ip("2001:db8::1"), World.ip("2001:db8::2"), impostor.ip, relay.ip));
        station.runFor(21 * SECOND);

        assertTrue(relay.isConnected());
        assertEquals(1, impostor.dialledAt.size());
        assertEquals(1, world.lookups.get("north"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLastGoodAddressServesWhileDnsIsDown(boolean hanging) {
        station.runFor(MINUTE);
        world.name("north", hanging ? null : List.of());
        relay.reset();
        station.runFor(4 * SECOND);

        assertTrue(relay.isConnected());
    }

    @Test
    void aNameThatIsNotFoundIsSaidSoAndLookedUpAgain() {
        world.name("north", List.of());
        station.runFor(5 * SECOND);
        assertTrue(station.statusOf(relay).lastError().toString().startsWith("name not found"));
        world.name("north", List.of(relay.ip));
        station.runFor(7 * SECOND);

        assertTrue(relay.isConnected());
    }

    @Test
    void aRelayThatMovesIsFollowed() {
        station.runFor(MINUTE);
        relay.become(Mood.DOWN);
        InetAddress moved = World.ip("203.0.113.7");
        world.serve(new InetSocketAddress(moved, 10900), pipe -> {
            relay.become(Mood.HEALTHY);
            relay.dialled(pipe);
        });
        world.name("north", List.of(moved));
        station.runFor(5 * SECOND);

        assertTrue(relay.isConnected());
    }

    @Test
    void aNameThatAnAdBlockerAnswersIsSaidSoAndThisMachineIsNotDialled() {
        world.name("north", List.of(World.ip("0.0.0.0"), World.ip("::")));
        station.runFor(5 * SECOND);

        assertEquals(ProblemKind.NAME_BLOCKED, station.statusOf(relay).problem().kind());
        assertFalse(world.dialled.contains(World.ip("0.0.0.0")));
    }
}
