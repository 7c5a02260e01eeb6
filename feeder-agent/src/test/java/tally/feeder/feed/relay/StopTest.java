package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.wire.WireRecord;

class StopTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "BLACK_HOLE"})
    void aStopDialsARelayThatHasComeBack(FakeRelay.Mood mood) {
        relay.greeting = FakeRelay.archivingGreeting();
        relay.become(mood);
        station.runFor(5 * MINUTE);
        int dials = relay.dialledAt.size();
        station.runUntil(() -> relay.dialledAt.size() > dials, MINUTE);
        station.runFor(4 * SECOND);
        relay.become(FakeRelay.Mood.HEALTHY);

        station.stop();

        assertEquals(station.receiver.taken, relay.audit.receptions);
    }

    @Test
    void aStopDoesNotDialARelayThatHasAskedForAWait() {
        station.runFor(20 * SECOND);
        relay.say(new WireRecord.Goodbye(WireRecord.Goodbye.FULL, 60));
        station.runFor(20 * SECOND);

        station.stop();

        assertEquals(1, relay.dialledAt.size());
    }

    @Test
    void aStopDoesNotDialWhenNothingWaits() {
        station.receiver.silent = true;
        relay.become(FakeRelay.Mood.DOWN);
        station.runFor(SECOND / 2);

        station.stop();

        assertEquals(1, relay.dialledAt.size());
    }
}
