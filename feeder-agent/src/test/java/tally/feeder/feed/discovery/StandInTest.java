package tally.feeder.feed.discovery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.FakeRelay.Mood;
import tally.feeder.sim.Station;
import tally.feeder.sim.World;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.WireRecord;

class StandInTest {
    private final Station station = new Station();
    private final World world = station.world;
    private final FakeRelay named = station.addRelay("named");
    private final FakeRelay spare = station.addStranger("spare");

    StandInTest() {
        station.receiver.everyMillis = MINUTE;
    }

    private static void suggest(FakeRelay suggester, FakeRelay... relays) {
        suggester.greeting = List.of(
                new WireRecord.Welcome(1),
                new WireRecord.RelayList(
                        Stream.of(relays).map(relay -> relay.address).toList()));
    }

    @Test
    void aStandInComesAfterTenMinutesAndLeavesOnceTheNamedRelayHasWorkedForOne() {
        suggest(named, spare);
        station.runFor(2 * MINUTE);
        named.become(Mood.DOWN);
        station.runFor(9 * MINUTE);
        assertEquals(List.of(), spare.dialledAt);
        station.runFor(2 * MINUTE);
        assertEquals(
                List.of(named.address.key(), spare.address.key()),
                spare.audit.infos.getLast().relays());
        named.become(Mood.HEALTHY);
        assertTrue(station.runUntil(named::isConnected, 10 * MINUTE));
        station.runFor(58 * SECOND);
        assertTrue(spare.isConnected());
        station.runFor(4 * SECOND);

        assertFalse(spare.isConnected());
        assertEquals(List.of(named.address.key()), named.audit.infos.getLast().relays());
    }

    @ParameterizedTest
    @CsvSource({"600, on, false", "601, on, true", "601, off, false"})
    void aWaitOfMoreThanTenMinutesBringsAStandInAtOnce(int seconds, String discover, boolean expected) {
        station.settings += "discover = " + discover + "\n";
        suggest(named, spare);
        station.runFor(SECOND);
        named.say(new WireRecord.Goodbye(2, seconds));
        station.runFor(5 * SECOND);

        assertEquals(expected, spare.isConnected());
        assertEquals(discover.equals("on"), !world.savedAt.isEmpty());
    }

    @ParameterizedTest
    @CsvSource({
        "198.51.100.99, 203.0.113.9, true",
        "198.51.100.99, 127.0.0.2, false",
        "198.51.100.99, 0.0.0.0, false",
        "198.51.100.99, ::1, false",
        "198.51.100.99, ::ffff:10.0.0.1, false",
        "198.51.100.99, 64:ff9b::a00:1, false",
        "198.51.100.99, 172.16.0.1, false",
        "198.51.100.99, 100.64.0.1, false",
        "198.51.100.99, fd00::1, false",
        "198.51.100.99, fe80::1, false",
        "198.51.100.99, 224.0.0.1, false",
        "192.168.1.2, 10.0.0.1, true",
        "192.168.1.2, 127.0.0.2, false",
        "192.168.1.2, 169.254.1.1, false",
        "127.0.0.3, 127.0.0.2, true",
        "127.0.0.3, 192.168.1.1, false",
    })
    void aHintLeadsInwardOnlyFromARelayThatIsItselfThere(String from, String to, boolean dialled) {
        FakeRelay suggester = station.addStranger("suggester", from);
        FakeRelay hinted = station.addStranger("innocent-name", to);
        station.named.add(suggester);
        suggester.greeting = List.of(new WireRecord.Redirect(3600, List.of(hinted.address)));
        station.runFor(MINUTE);

        assertEquals(dialled, world.dialled.contains(hinted.ip));
    }

    @Test
    void twoHintedRelaysAreNeverHeldOnOneHost() {
        station.settings += "relays = 3\n";
        FakeRelay alias = station.addStranger("alias");
        world.name("alias", List.of(spare.ip));
        world.serve(new InetSocketAddress(spare.ip, 10901), alias);
        RelayAddress onSameHost = new RelayAddress(new Endpoint("alias", 10901), alias.address.key());
        named.greeting =
                List.of(new WireRecord.Welcome(1), new WireRecord.RelayList(List.of(spare.address, onSameHost)));
        station.runFor(10 * MINUTE);

        assertEquals(1, spare.sessions + alias.sessions);
    }

    @Test
    void theAnchorSurvivesARestartAndIsGivenUpAfterAWeek() {
        station.settings += "relays = 2\n";
        FakeRelay other = station.addStranger("other");
        suggest(named, spare);
        station.runFor(MINUTE);
        station.restart();
        suggest(named, other);
        station.runFor(MINUTE);
        assertTrue(spare.isConnected());
        assertTrue(other.dialledAt.isEmpty());
        spare.become(Mood.DOWN);
        station.runFor(7 * DAY - HOUR);
        assertTrue(station.statusOf(spare) != null);
        assertTrue(other.isConnected());
        station.runFor(3 * HOUR);

        assertNull(station.statusOf(spare));
        assertTrue(other.isConnected());
        assertTrue(world.savedText.contains("anchor PUBLIC " + other.address), world.savedText);
    }

    @Test
    void aDeadStandInIsGivenUpAfterAnHour() {
        spare.become(Mood.DOWN);
        named.greeting = List.of(new WireRecord.Redirect(86_400, List.of(spare.address)));
        station.runFor(59 * MINUTE);
        assertNotNull(station.statusOf(spare));
        station.runFor(2 * MINUTE);

        assertNull(station.statusOf(spare));
    }

    @Test
    void hintsAreWrittenOnlyWhenChangedAndAtMostHourly() {
        suggest(named, spare);
        station.runFor(10 * MINUTE);
        named.say(new WireRecord.RelayList(List.of(station.addStranger("new").address)));
        station.runFor(45 * MINUTE);
        assertEquals(1, world.savedAt.size());
        station.runFor(10 * MINUTE);
        assertTrue(world.savedText.contains("new:10900"));
        named.reset();
        station.runFor(3 * HOUR);
        station.restart();
        station.runFor(2 * HOUR);

        assertEquals(2, world.savedAt.size());
    }

    @Test
    void aFullDiskCostsOneWarningAndTheHintsAreWrittenLater() {
        world.diskFull = true;
        suggest(named, spare);
        station.runFor(3 * HOUR);
        world.diskFull = false;
        station.runFor(2 * HOUR);

        assertEquals(1, world.logged("WARN cannot write").size());
        assertTrue(world.savedText.contains("spare:10900"));
    }

    @Test
    void aDamagedHintsFileCostsOneWarningAndItsGoodLinesStillServe() {
        world.savedText = "tally-feeder hints 1\nhint PUBLIC \0\0\nhint PUBLIC " + spare.address + " "
                + named.address.key() + "\nanch";
        named.become(Mood.DOWN);
        station.runFor(11 * MINUTE);

        assertEquals(1, world.logged("is damaged").size());
        assertTrue(spare.isConnected());
    }
}
