package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.beast.Coordinates;
import tally.feeder.host.Host;
import tally.feeder.sim.Surroundings;
import tally.feeder.wire.Place;

@Timeout(60)
class SetupTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream out = new PrintStream(printed, true, UTF_8);
    private final Surroundings near = Surroundings.healthy();
    private final Host host = near.host();
    private Path config;

    @TempDir
    private Path folder;

    @BeforeEach
    void start() throws IOException {
        config = Files.writeString(
                folder.resolve("conf"),
                "# the roof\nstate = " + folder.resolve("state") + "\nsource = " + near.source() + " ; readsb\n");
    }

    private int setup(String answers, String... flags) throws Exception {
        Invocation call = new Invocation(
                Command.SETUP,
                Stream.concat(Stream.of("--config", config.toString()), Stream.of(flags))
                        .toArray(String[]::new));
        try {
            return new Setup(host, call, new Dialogue(new ByteArrayInputStream(answers.getBytes(UTF_8)), out), folder)
                    .run();
        } catch (EOFException e) {
            throw new AssertionError("the answers ran out after:\n" + printed, e);
        }
    }

    private Path put(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        return Files.writeString(folder.resolve(path), text);
    }

    private void assertPrinted(String... words) {
        Stream.of(words).forEach(each -> assertTrue(printed.toString(UTF_8).contains(each), each + " in " + printed));
    }

    @Test
    void flagsAddARelayAndChangeAValueOnlyIfTheCheckPassesAndKeepTheRest() throws Exception {
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-rw----"));
        String before = Files.readString(config) + "relay = " + near.relay() + "\n";
        String dead = "gone.example:10900=" + KeyFile.fresh().publicKey();
        assertEquals(0, setup("", "--relay", near.relay()));
        assertEquals(1, setup("", "--relay", dead));
        assertEquals(before, Files.readString(config));

        assertEquals(0, setup("", "--ceiling", "9000"));
        assertEquals(0, setup("", "--relay", dead, "--force"));
        assertEquals(before + "relay = " + dead + "\nceiling = 9000\n", Files.readString(config));
        assertEquals("rw-rw----", PosixFilePermissions.toString(Files.getPosixFilePermissions(config)));
        assertPrinted("added ceiling = 9000");
    }

    @Test
    void aNewFileIsPrivateAndItsStateIsAWholePath() throws Exception {
        Files.delete(config);
        Path relative = Path.of("").toAbsolutePath().relativize(folder.resolve("state"));

        assertEquals(0, setup("", "--relay", near.relay(), "--source", near.source(), "--state", relative.toString()));
        assertTrue(Files.readAllLines(config).contains("state = " + folder.resolve("state")));
        assertFalse(Files.getPosixFilePermissions(config).contains(PosixFilePermission.OTHERS_READ));
    }

    @Test
    void theInterviewOffersTheDecodersPlaceAndKeepsEveryAnswerThroughRefusals() throws Exception {
        put("etc/default/readsb", "#X=\"--lat 1 --lon 1\"\nDECODER_OPTIONS=\"--lat=51.50123 --lon -0.10456\"\n");
        Files.writeString(config, "relays = 2\n", StandardOpenOption.APPEND);
        String first = "\n" + near.source() + "\n\noff\nnonsense\n" + near.relay() + "\n" + near.relay()
                + "\n\ny\n5\n1 GB\nyes\n\n\n1,200ft\n30 m\n\n";

        assertEquals(0, setup(first + "\n" + "\n\n\n\n\n5 GB\n\n\n\n\n\n\n"));
        assertPrinted(
                "source is the same",
                "This feeder's key",
                "write HOST:PORT=KEY",
                "already named",
                "GB a month for each relay",
                "becomes public",
                "thousands or decimals",
                "out of multilateration",
                "write 2 GB or more",
                "51.50123, -0.10456");
        assertTrue(Files.readAllLines(config)
                .containsAll(List.of("budget = 5 GB", "lat = 51.50123", "relay = " + near.relay())));
    }

    @Test
    void withoutARelayTheOtherAnswersAreSaved() throws Exception {
        assertEquals(1, setup("\n\n\ny\n5 GB\n\n"));

        assertPrinted("run your own with tally-feeder sink", "nothing was started");
        assertTrue(Files.readAllLines(config).contains("budget = 5 GB"));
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
        assertEquals(
                List.of(new Autodetect.Found("-33.9", "151.2", null, file), approximate),
                List.of(found, found.isApproximate()));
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
        assertEquals(
                List.of(words.isEmpty(), words.isEmpty() || words.startsWith("ok")),
                List.of(printed.size() == 0, list.passes()));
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
