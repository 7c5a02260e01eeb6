package tally.feeder.feed.relay;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;

import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

class PacerTest {
    private static final long BURST = 196_608;

    /** The line stalls at random, and then all that was queued arrives at once at a meter with the least burst. */
    @ParameterizedTest
    @CsvSource({"1, 65516, 260800", "2, 65516, 20000", "3, 200, 260800", "4, 30000, 100000"})
    void aMeterThatCountsFramingIsNeverExceeded(long seed, int length, long perSecond) {
        Random random = new Random(seed);
        Pacer pacer = new Pacer(2_000_000, 0);
        pacer.limit(new WireRecord.RateLimit(perSecond, 0), false);
        double meter = BURST;
        long queued = 0;
        long arrived = 0;
        long stalledUntil = 0;
        for (long now = 0; now < 2 * MINUTE; now++) {
            pacer.track(queued, arrived, now);
            while (pacer.hasRoomInFlightFor(length) && now >= pacer.availableAt(length)) {
                queued += length + Wire.MESSAGE_OVERHEAD;
                pacer.track(queued, arrived, now);
            }
            meter = Math.min(BURST, meter + perSecond / 1000.0);
            if (now >= stalledUntil) {
                meter -= queued - arrived;
                arrived = queued;
                stalledUntil = random.nextInt(3000) == 0 ? now + random.nextInt(15_000) : now;
            }
            assertTrue(meter >= 1000, "a receiver info still fits at " + now + " ms");
        }
        assertTrue(arrived > perSecond * 10, "the limit is used");
    }
}
