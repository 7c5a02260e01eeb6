package tally.feeder.feed.source;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.beast.Coordinates;

class PlaceVerdictTest {
    private static final Coordinates HOME = new Coordinates(44, 28);

    private static List<Coordinates> aircraft(int count, double kmNorth) {
        return new ArrayList<>(Collections.nCopies(count, new Coordinates(44 + kmNorth / 111.2, 28)));
    }

    @ParameterizedTest
    @CsvSource({"3, FITS", "2, FITS", "1, CONTRADICTED", "0, CONTRADICTED"})
    void aFewNearAircraftConfirmAPlaceUnderDucting(int near, PlaceVerdict verdict) {
        List<Coordinates> heard = aircraft(6, 700);
        heard.addAll(aircraft(near, 40));
        assertEquals(verdict, PlaceVerdict.of(HOME, 0, heard));
    }

    @Test
    void anAntennaThatHasMovedIsCaughtThoughItsRangeReachesTowardsTheOldPlace() {
        List<Coordinates> heard = aircraft(60, 700);
        heard.addAll(aircraft(20, 350));
        assertEquals(PlaceVerdict.CONTRADICTED, PlaceVerdict.of(HOME, 0, heard));
    }

    @Test
    void roundingIsAllowedFor() {
        assertEquals(PlaceVerdict.CONTRADICTED, PlaceVerdict.of(HOME, 0, aircraft(5, 650)));
        assertEquals(PlaceVerdict.FITS, PlaceVerdict.of(HOME, 100_000, aircraft(5, 650)));
    }
}
