package tally.feeder.beast;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the tracker believes, and what it does not. */
class TrackerTest {
    private static final int OWN = 0x3C0004;
    private static final Coordinates HOME = new Coordinates(50, 8);
    private Tracker tracker = new Tracker();
    private Coordinates antenna = HOME;
    private long millis;

    private Sighting hear(byte[] message) {
        millis += 500;
        return tracker.add(Transmissions.heard(message, 1), millis, antenna);
    }

    private Coordinates fly(Coordinates at, int odd) {
        return hear(Transmissions.airborne(OWN, at, odd, 35_000)).position();
    }

    @Test
    void anywhereOnEarthNonsenseGivesNoPositionAndCostsFewGoodOnes() {
        Random random = new Random(1);
        int placed = 0;
        for (int round = 0; round < 300; round++) {
            tracker = new Tracker();
            Coordinates origin = new Coordinates(random.nextDouble(-80, 80), random.nextDouble(-180, 180));
            antenna = round % 2 == 0 ? origin : null;
            int nonsenseAt = random.nextInt(10);
            for (int i = 0; i < 20; i++) {
                Coordinates at = Transmissions.moved(origin, 0.1 * i, 0.1 * i);
                if (i == nonsenseAt) {
                    assertNull(fly(
                            new Coordinates(random.nextDouble(-80, 80), random.nextDouble(-180, 180)),
                            random.nextInt(2)));
                }
                Coordinates found = fly(at, i & 1);
                assertTrue(found == null || found.kmTo(at) < 0.02, "round " + round);
                placed += found == null ? 0 : 1;
            }
        }
        assertTrue(placed >= 300 * 17, placed + " positions");
    }

    @Test
    void severalPositionsThatAgreeMoveTheAircraft() {
        fly(HOME, 0);
        assertNotNull(fly(HOME, 1));
        Coordinates elsewhere = new Coordinates(51, 9);
        IntStream.range(0, 3).forEach(i -> assertNull(fly(elsewhere, i & 1)));
        assertEquals(0, fly(elsewhere, 1).kmTo(elsewhere), 0.02);
    }

    @Test
    void aPairThatIsTooFarApartPlacesNothing() {
        fly(HOME, 0);
        millis += 10_000;
        assertNull(fly(HOME, 1));
    }

    @ParameterizedTest
    @CsvSource({
        "51.47, -0.45, 43.6, 1.4",
        "47.45, 8.56, 46.55, 8.56",
        "-33.95, 151.18, -34, 151",
        "40.64, -73.78, 41, -74"
    })
    void onTheGroundTheAntennaOnlyChoosesTheQuarterOfTheGlobe(
            double lat, double lon, double antennaLat, double antennaLon) {
        Coordinates airport = new Coordinates(lat, lon);
        antenna = new Coordinates(antennaLat, antennaLon);
        IntStream.range(0, 3).forEach(i -> hear(Transmissions.onTheGround(OWN, airport, i & 1)));
        Sighting seen = hear(Transmissions.onTheGround(OWN, airport, 1));
        assertEquals(0, seen.position().kmTo(airport), 0.01);
        assertTrue(seen.onTheGround());
    }

    @Test
    void aBadParityOrAnUnknownAddressSaysNothing() {
        assertNull(hear(Transmissions.flipped(Transmissions.callsign(OWN, "TEST12"), 45)));
        assertNull(hear(Transmissions.allCall(OWN, 80)));
        assertNull(hear(Transmissions.altitudeReply(OWN, 900)));
        assertEquals(OWN, hear(Transmissions.allCall(OWN, 79)).address());
        assertEquals(OWN, hear(Transmissions.altitudeReply(OWN, 900)).address());
        millis += 60_000;
        assertNull(hear(Transmissions.altitudeReply(OWN, 900)));
    }

    @Test
    void aReplyMustFitWhatTheAircraftSaysItself() {
        fly(HOME, 0);
        assertEquals("D-EABC", hear(Transmissions.callsign(OWN, "D-EABC")).callsign());
        assertEquals(
                MessageFields.NO_ALTITUDE,
                hear(Transmissions.altitudeReply(OWN, 30_650)).pressureFeet());
        assertEquals(35_100, hear(Transmissions.altitudeReply(OWN, 35_100)).pressureFeet());
        IntStream.range(0, 2)
                .forEach(i -> assertEquals(
                        "",
                        hear(Transmissions.callsignReply(OWN, "OTHER9", 35_000)).callsign()));
        assertEquals(
                "D-EABC",
                hear(Transmissions.callsignReply(OWN, "D-EABC", 35_000)).callsign());
    }

    @Test
    void withoutSquittersTwoRepliesMustAgree() {
        hear(Transmissions.allCall(OWN, 0));
        assertEquals(
                MessageFields.NO_ALTITUDE,
                hear(Transmissions.altitudeReply(OWN, 900)).pressureFeet());
        assertEquals(925, hear(Transmissions.altitudeReply(OWN, 925)).pressureFeet());
        assertEquals("", hear(Transmissions.squawkReply(OWN, 0xAA2)).squawk());
        assertEquals("7500", hear(Transmissions.squawkReply(OWN, 0xAA2)).squawk());
    }

    @Test
    void aTrackNumberIsAnotherAircraftThanTheSameIcaoAddress() {
        fly(HOME, 0);
        Sighting track = hear(Transmissions.airborne(0x95, OWN, HOME, 1, 2000));
        assertEquals("~3c0004", AircraftAddress.text(track.address()));
        assertNull(track.position());
    }

    @Test
    void aVelocityGivesTheGnssHeightOfLaterPositions() {
        fly(HOME, 0);
        hear(Transmissions.velocity(OWN, 100, -500));
        assertEquals(34_500, hear(Transmissions.airborne(OWN, HOME, 1, 35_000)).gnssFeet());
    }

    @Test
    void aSecondCopyOfNonsenseDoesNotConfirmIt() {
        antenna = null;
        for (int step = 0; step < 100; step++) {
            tracker = new Tracker();
            // Some of these halves fit the even half as well as the true one would, but in another zone.
            Coordinates nonsense = new Coordinates(HOME.lat() - 360.0 / 59 + 6, HOME.lon() + step * 0.01);
            fly(HOME, 0);
            assertNull(fly(nonsense, 1));
            millis -= 400;
            assertNull(fly(nonsense, 1));
            assertNull(fly(HOME, 0));
        }
    }

    @Test
    void withoutAPlaceTheFirstTwoAircraftConfirmEachOther() {
        antenna = null;
        fly(HOME, 0);
        assertNull(fly(HOME, 1));
        hear(Transmissions.airborne(1, new Coordinates(51, 9), 0, 900));
        assertNotNull(
                hear(Transmissions.airborne(1, new Coordinates(51, 9), 1, 900)).position());
        assertNotNull(fly(HOME, 1));
    }
}
