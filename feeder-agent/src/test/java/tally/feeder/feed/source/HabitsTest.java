package tally.feeder.feed.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.sim.FakeRelay;
import tally.feeder.sim.Station;
import tally.feeder.sim.Traffic;

/** For each guard, the healthy decoder or sky that comes closest to tripping it. */
class HabitsTest {
    private final Station station = new Station();
    private final FakeRelay relay = station.addRelay("north");
    private final Traffic traffic = new Traffic(Traffic.Form.BEAST, 1);
    private final ByteBuffer frames = ByteBuffer.allocate(1 << 17);
    private long written;

    HabitsTest() {
        station.receiver.silent = true;
        relay.audit.selfDescribing = false;
        station.runFor(100);
    }

    /** Calls the decoder four times a second, sends what it wrote, and requires that the feeder stays healthy. */
    private void play(long millis, LongConsumer decoder) {
        for (long at = 0; at < millis; at += 250) {
            decoder.accept(at);
            station.receiver.send(Arrays.copyOf(frames.array(), frames.position()));
            frames.clear();
            station.runFor(250);
            assertTrue(
                    at < 2 * SECOND || station.status().isFeeding(),
                    at + " ms: " + station.status().firstProblem());
        }
    }

    /** Writes the receptions of the quarter of a second that begins at this time. */
    private void hear(int count, long at, LongUnaryOperator counterOfMicros) {
        for (int i = 0; i < count; i++, written++) {
            BeastEncoder.reception(
                    traffic.modeS(counterOfMicros.applyAsLong(1000 * at + 250_000L * i / count)), frames);
        }
    }

    private static long twelveMhz(long micros) {
        return (1L << 36) + 12 * micros;
    }

    private static long gps(long micros) {
        return (40_000 + micros / 1_000_000) << 30 | micros % 1_000_000 * 1000;
    }

    private void writeAgain(int receptions) {
        frames.put(frames.array(), 0, frames.position());
        written += receptions;
    }

    private void assertEverythingArrived() {
        station.stop();
        assertEquals(written, relay.audit.receptions);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDecoderThatWritesEveryFrameTwiceIsNoLoop(boolean gpsCounter) {
        play(30 * SECOND, at -> {
            hear(50, at, gpsCounter ? HabitsTest::gps : HabitsTest::twelveMhz);
            writeAgain(50);
        });
        assertEverythingArrived();
    }

    @Test
    void doubledFramesAreNoLoopAfterTheCounterWasReset() {
        play(30 * SECOND, at -> {
            hear(50, at, micros -> twelveMhz(micros) - (at < 15 * SECOND ? 0 : 1L << 35));
            writeAgain(50);
        });
        assertEverythingArrived();
    }

    @Test
    void aCounterThatFreezesIsNoLoop() {
        play(30 * SECOND, at -> {
            for (int i = 0; i < 10; i++, written++) {
                long counter = twelveMhz(1000 * Math.min(at + i, 2000));
                BeastEncoder.reception(new Traffic(Traffic.Form.BEAST, i).modeS(counter), frames);
            }
        });
        assertEverythingArrived();
    }

    @Test
    void aDecoderWhoseInputReconnectsEverySixSecondsIsNoAggregate() {
        play(MINUTE, at -> {
            if (at % 6000 == 0) {
                BeastEncoder.receiverId(1 + at, frames);
            }
            hear(20, at, HabitsTest::twelveMhz);
        });
        assertEverythingArrived();
    }

    @Test
    void aDecoderThatCutsAFrameEverySecondIsNotDamaged() {
        play(MINUTE, at -> {
            if (at % SECOND == 500) {
                frames.put(new byte[] {0x1a, '3', 1, 2, 3});
            }
            hear(10, at, HabitsTest::twelveMhz);
        });
        assertEverythingArrived();
    }

    @Test
    void forwardedResultsThatOutnumberTheAntennasOwnAreNotTheWrongPort() {
        play(MINUTE, at -> {
            hear(at % 20_000 == 0 ? 1 : 0, at, HabitsTest::twelveMhz);
            for (int i = 0; i < 10; i++) {
                BeastEncoder.reception(traffic.modeS(0xFF004D4C4154L), frames);
            }
        });
        assertEverythingArrived();
    }

    @Test
    void theBusiestSkyWrittenTwiceStaysUnderTheCeiling() {
        play(20 * SECOND, at -> {
            hear(675, at, HabitsTest::twelveMhz);
            writeAgain(675);
        });
        assertEverythingArrived();
    }

    @Test
    void aPauseOfTwentyFiveSecondsMakesNothingStale() {
        play(10 * SECOND, at -> hear(20, at, HabitsTest::twelveMhz));
        hear(20, 10 * SECOND, HabitsTest::twelveMhz);
        station.receiver.send(Arrays.copyOf(frames.array(), frames.position()));
        station.world.pause(25 * SECOND);
        station.runFor(30 * SECOND);
        assertEverythingArrived();
    }

    @Test
    void aNightOfFiveHoursWithOnlyHeartbeatsIsNoDeadAntenna() {
        play(5 * SECOND, at -> hear(1, at, HabitsTest::twelveMhz));
        station.receiver.burst = 0;
        station.receiver.everyMillis = MINUTE;
        station.receiver.silent = false;
        assertFalse(station.runUntil(() -> !station.status().isFeeding(), 5 * HOUR));
    }
}
