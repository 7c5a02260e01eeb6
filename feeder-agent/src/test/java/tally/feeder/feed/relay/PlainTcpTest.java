package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tally.feeder.sim.FakeReceiver;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.OwnersUplink;
import tally.feeder.sim.Station;

class PlainTcpTest {
    @Test
    void nothingIsLostOnALineThatWouldCarryTheFeedWithin25Seconds() {
        List<OwnersUplink> lines = LongStream.range(0, Long.getLong("lines", 90))
                .mapToObj(OwnersUplink::draw)
                .filter(line -> line.plainDelayMillis() <= 25 * SECOND)
                .toList();

        List<OwnersUplink> losing =
                lines.parallelStream().filter(PlainTcpTest::loses).toList();

        assertTrue(lines.size() >= 60, lines.size() + " lines");
        assertTrue(losing.isEmpty(), losing.size() + " of " + lines.size() + " lose: " + losing);
    }

    private static boolean loses(OwnersUplink line) {
        Station station = new Station(line.roundTripMillis(), FakeReceiver.Kind.TCP);
        FakeRelay relay = station.addRelay("north");
        station.receiver.everyMillis = SECOND;
        station.receiver.burst = line.perSecond();
        line.lay(station.world, relay.route);
        station.runFor(OwnersUplink.MILLIS);
        station.receiver.burst = 0;
        station.runFor(30 * SECOND);
        return station.receiver.taken != relay.audit.receptions;
    }
}
