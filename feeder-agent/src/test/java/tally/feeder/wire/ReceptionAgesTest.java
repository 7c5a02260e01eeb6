package tally.feeder.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tally.feeder.archive.Batches;
import tally.feeder.beast.Reception;

class ReceptionAgesTest {
    private static final long WALL = 1_798_761_600_000L;

    private final List<Double> millis = new ArrayList<>();

    private ReceptionAges ages(ClockClass clock, Reception... heard) {
        SignedBatch batch = Batches.seal(new BatchWriter(new Identity(new byte[32]), 1), WALL, List.of(heard));
        ReceptionAges ages = new ReceptionAges(batch, clock.number());
        millis.clear();
        batch.forEach(each -> millis.add(ages.millisOf(each, millis.size())));
        return ages;
    }

    private static Reception modeS(long counter) {
        return Batches.heard('2', counter, 9, new byte[7]);
    }

    private static Reception at(long counterMillis) {
        return modeS(counterMillis * 12_000);
    }

    private static Reception gps(long second, long nanos) {
        return modeS(second << 30 | nanos);
    }

    private static Reception uat(long ageMillis) {
        return Batches.heard('D', (WALL - ageMillis) * 1000 & Reception.COUNTER_MASK, 9, new byte[18]);
    }

    @Test
    void aCounterOfTwelveMegahertzCountsBackFromTheLatest() {
        ReceptionAges ages = ages(ClockClass.DUMP1090, at(50_000), at(52_500), at(52_400));

        assertEquals(List.of(2500.0, 0.0, 100.0), millis);
        assertEquals(2500, ages.spanMillis());
        assertEquals(52_500, ages.lastCounterMillis());
    }

    @Test
    void aGpsCounterIsSecondsAndNanoseconds() {
        ReceptionAges ages = ages(ClockClass.RADARCAPE_GPS, gps(7, 900_000_000), gps(8, 150_000_000));

        assertEquals(List.of(250.0, 0.0), millis);
        assertEquals(8150, ages.lastCounterMillis());
    }

    @Test
    void countersThatAreNoTimeSpreadTheBatchOverASecond() {
        assertEquals(1000, ages(ClockClass.UNKNOWN, at(0), at(0), at(0), at(0)).spanMillis());
        assertEquals(List.of(750.0, 500.0, 250.0, 0.0), millis);

        assertFalse(ages(ClockClass.RADARCAPE_GPS, gps(86_399, 9), gps(0, 9)).isTimed());
        assertEquals(List.of(500.0, 0.0), millis);
    }

    @Test
    void onlyADeclaredCounterIsBelievedOverALongPause() {
        assertEquals(20_000, ages(ClockClass.BEAST, at(1000), at(21_000)).spanMillis());
        assertEquals(1000, ages(ClockClass.UNKNOWN, at(1000), at(21_000)).spanMillis());
    }

    @Test
    void uatGoesByTheWallClockUnlessItsStampIsFarOff() {
        ReceptionAges ages = ages(ClockClass.DUMP1090, uat(1800), at(9000), uat(60_000), at(9300));

        assertEquals(List.of(1800.0, 300.0, 250.0, 0.0), millis);
        assertEquals(1800, ages.spanMillis());
    }
}
