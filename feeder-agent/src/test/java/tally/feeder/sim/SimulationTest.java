package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;

import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dseed=N} runs one seed alone and prints its log; {@code -Dseeds=N} runs that many. */
class SimulationTest {
    private static final Long ONLY = Long.getLong("seed");
    private static final long SEEDS = Long.getLong("seeds", 240);
    private static final int GROUP = 24;

    /** Each group has a time limit of its own, so that no number of seeds comes near it on a slow machine. */
    static LongStream firstSeedsOfGroups() {
        return ONLY != null
                ? LongStream.of(ONLY)
                : LongStream.iterate(0, first -> first < SEEDS, first -> first + GROUP);
    }

    @ParameterizedTest
    @MethodSource("firstSeedsOfGroups")
    void everyInvariantHoldsUnderRandomFaults(long first) {
        LongStream seeds = ONLY != null ? LongStream.of(ONLY) : LongStream.range(first, Math.min(SEEDS, first + GROUP));

        List<String> failures = seeds.parallel()
                .mapToObj(SimulationTest::failureOf)
                .filter(Objects::nonNull)
                .toList();

        assertTrue(failures.isEmpty(), failures.size() + " seeds fail:\n" + String.join("\n", failures));
    }

    @Test
    void oneSeedAlwaysTellsTheSameStory() {
        Scenario first = new Scenario(7, 12 * MINUTE);
        Scenario second = new Scenario(7, 12 * MINUTE);

        assertEquals(first.run(), second.run());
        assertEquals(first.log(), second.log());
    }

    private static String failureOf(long seed) {
        Scenario scenario = new Scenario(seed, 12 * MINUTE);
        try {
            scenario.run();
            return null;
        } catch (AssertionError | RuntimeException e) {
            if (ONLY != null) {
                e.printStackTrace(System.out);
            }
            return "seed " + seed + ": " + e;
        } finally {
            if (ONLY != null) {
                System.out.println(scenario.log());
            }
        }
    }
}
