package tally.feeder.wire;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultilaterationUseTest {
    @ParameterizedTest
    @CsvSource({
        "0, 1, USABLE",
        "0, 4, USABLE",
        ", 1, NO_PLACE",
        "10, 1, ROUNDED_PLACE",
        "0, 0, UNKNOWN_CLOCK",
        "0, 5, UNKNOWN_CLOCK"
    })
    void onlyAnExactPlaceWithAKnownClockIsUsable(Long precision, int clock, MultilaterationUse use) {
        assertEquals(use, MultilaterationUse.of(precision == null ? null : new Place(1, 2, 3, precision), clock));
    }
}
