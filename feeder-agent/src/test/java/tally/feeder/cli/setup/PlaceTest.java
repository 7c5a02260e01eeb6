package tally.feeder.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.beast.Coordinates;
import tally.feeder.runtime.loop.Host;
import tally.feeder.sim.Surroundings;
import tally.feeder.wire.Place;

class PlaceTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);
    private final Host host = Surroundings.healthy().host();

    @TempDir
    private Path folder;

    private Path put(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    private void assertPrinted(String... words) {
        Stream.of(words).forEach(each -> assertTrue(printed.toString(UTF_8).contains(each), each + " in " + printed));
    }

    @ParameterizedTest
    @CsvSource({
        "etc/default/dump1090-fa, RECEIVER_, false",
        "var/cache/piaware/location.env, PIAWARE_, true",
        "etc/default/dump1090-mutability, '', false"
    })
    void eachDecodersOwnSettingsGiveThePlace(String path, String prefix, boolean approximate) throws IOException {
        put(path, prefix + "LAT=\"\"\n" + prefix + "LON=\n");
        assertEquals(Optional.empty(), new Autodetect(host, folder).place());

        Path file = put(path, prefix + "LAT=\"-33.9\"\r\n" + prefix + "LON=151.2 # roof\n");
        Autodetect.Found found = new Autodetect(host, folder).place().orElseThrow();
        assertEquals(new Autodetect.Found("-33.9", "151.2", null, file), found);
        assertEquals(approximate, found.isApproximate());
    }

    @Test
    void aFileWithAHeightComesFirstUnlessItHoldsThePlaceholder() throws IOException {
        put("etc/default/readsb", "X=\"--lat 1 --lon 1\"");
        put("etc/default/airplanes", "LATITUDE=\"0\"\nLONGITUDE=\"0.0\"\nALTITUDE=\"0m\"\n");
        Path image = put("opt/adsb/config/.env", "FEEDER_LAT=2\nFEEDER_LONG=3\nFEEDER_ALT_M=4.125\n");
        assertEquals(
                new Autodetect.Found("2", "3", "4.12", image),
                new Autodetect(host, folder).place().orElseThrow());

        put("etc/default/airplanes", "LATITUDE=\"5\"\nLONGITUDE=\"6\"\nALTITUDE=\"112ft\"\n");
        assertEquals("112ft", new Autodetect(host, folder).place().orElseThrow().height());
    }

    @ParameterizedTest
    @CsvSource({
        "50.3, 8.4, 3, ok    place: 3 aircraft are a median 44 km",
        "8.4, 50.3, 3, swapping lat and lon would fit",
        "50.3, -8.4, 3, the other sign for lon would fit",
        "-80, 100, 3, neither",
        "-80, 100, 2, ''"
    })
    void thePlaceIsHeldAgainstThreeOrMoreAircraft(double lat, double lon, int aircraft, String words) {
        Checklist list = new Checklist(out);
        new PlaceCheck(new Place((int) (lat * 1e7), (int) (lon * 1e7), 0, 0), list)
                .against(Collections.nCopies(aircraft, new Coordinates(50, 8)));

        assertPrinted(words);
        assertEquals(words.isEmpty(), printed.size() == 0);
        assertEquals(words.isEmpty() || words.startsWith("ok"), list.passes());
    }

    @Test
    void aDecodersPlaceThatDiffersByOverAKilometreIsNamed() {
        PlaceCheck check = new PlaceCheck(new Place(500_000_000, 80_000_000, 0, 0), new Checklist(out));
        check.against(new Autodetect.Found("50.008", "8", null, folder));
        assertEquals(0, printed.size());

        check.against(new Autodetect.Found("50.02", "8", null, folder));
        assertPrinted("WARN  place", "2.2 km");
    }
}
