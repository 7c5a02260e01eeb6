package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tally.feeder.sink.KnownFeederStatus;

/** The shipped feeder and sink, while the feeder's clock is stepped and slewed and its line or the sink goes away. */
class WrongClockTest {
    /** The sink serves nothing over 30 s late, and believes clocks that are 5 s apart. A batch spans a second more. */
    private static final long STALE_MILLIS = 37 * SECOND;

    private Station station;
    private World world;
    private SimulatedSink sink;

    /** Once the clock was ahead or was put back, the feeder's infos state later times than the sink can rely on. */
    private boolean infosMayBeAhead;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPunctualFeederIsServedAndNothingStaleIs(long seed, @TempDir Path archive) {
        station = new Station(seed, FakeReceiver.Kind.TCP);
        world = station.world;
        station.settings += seed % 4 == 0 ? "clock = unknown\n" : "";
        sink = new SimulatedSink(station, "archive = " + archive + "\nbeast-out = own:1 roof\nbeast-out = shared:2\n");
        world.wallOffset += seed % 2 == 0 ? 0 : world.between(-HOUR, HOUR);
        station.runFor(10 * SECOND);

        for (int round = 0; round < 8; round++) {
            switch (world.random.nextInt(4)) {
                case 0 ->
                    stepUnderAnySky(
                            world.random.nextBoolean() ? -clockError() : world.between(-10 * MINUTE, 10 * MINUTE));
                case 1 -> slewToTheRightTime();
                default -> outage();
            }
            assertServedLive("round " + round + ", with a clock error of " + clockError() + " ms");
        }
        sink.stop();

        for (OutputReader decoder : sink.decoders) {
            assertTrue(
                    Collections.max(decoder.ages.values()) <= STALE_MILLIS,
                    Collections.max(decoder.ages.values()) + " ms");
        }
    }

    private long clockError() {
        return world.wallOffset - World.TRUE_WALL_OFFSET;
    }

    private void stepUnderAnySky(long stepMillis) {
        station.receiver.burst = world.random.nextBoolean() ? 0 : 5;
        station.runFor(world.between(SECOND, 2 * MINUTE));
        world.wallOffset += stepMillis;
        infosMayBeAhead |= stepMillis < 0;
        station.runFor(world.between(0, MINUTE));
        station.receiver.burst = 5;
    }

    /** chrony slews a clock by up to a twelfth of the time that passes. */
    private void slewToTheRightTime() {
        stepUnderAnySky(world.between(-20 * SECOND, 20 * SECOND) - clockError());
        while (clockError() != 0) {
            world.wallOffset -= Math.max(-83, Math.min(83, clockError()));
            station.runFor(SECOND);
        }
    }

    /**
     * A sink that restarts cannot see the backlog of a feeder whose infos are ahead, so only the line fails for those.
     */
    private void outage() {
        boolean restarts = world.random.nextBoolean() && !infosMayBeAhead && clockError() <= 0;
        sink.route.down = !restarts;
        if (restarts) {
            sink.stop();
        }
        station.runFor(world.between(10 * SECOND, 3 * MINUTE));
        sink.route.down = false;
        sink.start();
        station.runFor(90 * SECOND);
    }

    private void assertServedLive(String when) {
        infosMayBeAhead |= clockError() > 0;
        // Without a declared counter a slewed clock lengthens the own output's delay, which then has to shrink again.
        station.runFor(station.settings.contains("clock = unknown") ? MINUTE : 3 * SECOND);
        long first = station.receiver.taken + 1;
        station.runFor(10 * SECOND);
        long last = station.receiver.taken;
        station.runFor(5 * SECOND);
        assertEquals(
                KnownFeederStatus.State.FEEDING, sink.status().feeders().get(0).state(), when);
        for (OutputReader decoder : sink.decoders) {
            long live = decoder.ages.entrySet().stream()
                    .filter(served ->
                            served.getKey() >= first && served.getKey() <= last && served.getValue() < 3 * SECOND)
                    .count();
            assertEquals(last - first + 1, live, 2, when);
        }
    }
}
