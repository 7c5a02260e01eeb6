package tally.feeder.settings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.limit.Millis.HOUR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Place;
import tally.feeder.wire.RelayAddress;

class SettingsTest {
    private static final String KEY = "Kay64UG8yvCyLhqU000LxzYeUm0L/hLIl5S8kyKWbdc=";
    private static final String RELAY = "relay = relay.example:10900=" + KEY + "\n";
    private static final String CLEAN = RELAY + "lat = 52.5163\nlon = -1.3777\nalt = 34\n";

    private static FeederSettings read(String text) throws BadSetting {
        return FeederSettings.read(SettingsFile.read("f.conf", text, Setting.ofFeeder()), "f.conf", (lat, lon) -> 46);
    }

    /** The clean file, with this line in place of the one of the same name, or else after the others. */
    private static String with(String line) {
        String name = line.split("[ =]")[0].replace("alt-msl", "alt");
        return CLEAN.replaceFirst("(?m)^" + Pattern.quote(name) + " =.*\n", "") + line + "\n";
    }

    @Test
    void theDefaultsAreThoseOfTheManual() throws BadSetting {
        FeederSettings settings = read(RELAY);

        assertEquals(
                List.of(new SourceSetting(
                        false, "127.0.0.1:30005", new Endpoint("127.0.0.1", 30005), 0, null, 6 * HOUR)),
                settings.sources());
        assertEquals(
                new RelaySettings(List.of(RelayAddress.parse("relay.example:10900=" + KEY)), 1, true),
                settings.relays());
        assertEquals(128_000, settings.ceiling());
        assertNull(settings.place());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lat = 52,5163",
                "lat=+52.5163",
                "lat = 52.5163° N",
                "lat = N52.5163",
                "lat = 52.5163 north",
                "lat = 52°30'58.68\"N",
                "lat = 52° 30′ 58,68″ N",
                "lat = \"52°30'58.68\"N\"",
                "lat = 52 30 58.68",
                "lat = 52:30:58.68",
                "lat = 52°30.978'",
                "lat = 52°30'58.68''",
                "lat = “52.5163”",
                "lat =\u00a052.5163\u200b",
                "lon = 1.3777W",
                "lon = −1.3777",
                "lon = -1°22'39.72\"",
                "alt = 34m# mast",
                "alt = 34,0 metres",
                "alt = 112 ft",
                "alt = 112'",
                "alt = 34.125",
                "alt-msl = -12",
                "ceiling = 128,000",
                "ceiling = 128 000",
                "export CEILING='128000'",
                "--ceiling=128000",
                "; note",
                "// note",
                "discover = Yes",
                "clock = AUTO",
                "uat = Off",
                "quiet-limit = 6h",
                "QUIET_LIMIT = 360 minutes",
                "quiet-limit = 0,25 days",
            })
    void ordinarySpellingsMeanTheSame(String line) throws BadSetting {
        assertEquals(read(CLEAN), read(with(line)));
    }

    @Test
    void lineEndsAndCaseDoNotMatter() throws BadSetting {
        assertEquals(
                read(CLEAN), read("\uFEFF" + CLEAN.replace("\n", " \t\r\n").replace("alt = 34", "ALT_MSL\t=\t-12")));
        assertEquals(read(CLEAN), read(CLEAN.replace('\n', '\r')));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "lat = 90.1|-90 to 90",
                "lat = NaN|-90 to 90",
                "lat = 5e1|-90 to 90",
                "lat = 52 30|-90 to 90",
                "lat = 52°61'|-90 to 90",
                "lat = 52.5°30'|-90 to 90",
                "lat = 52.5, -1.3|-90 to 90",
                "lat = 52.5 E|swapped",
                "lon = -1.3 W|not both",
                "lat =|missing",
                "lat: 52|write lat =",
                "alt = 1,200ft|thousands or decimals",
                "alt = 1.200|thousands or decimals",
                "alt = 34 yd|112 ft",
                "alt = 99999|-600 to 9000",
                "ceiling = 2000001|1000 to 2000000",
                "ceiling = 1500.5|whole",
                "celing = 1|not a setting",
                "relays = 9|1 to 8",
                "budget = 5|GB",
                "budget = 5 GiB|GB",
                "budget = 999 MB|1 GB",
                "budget = 1,500 GB|thousands",
                "quiet-limit = 6|with its unit",
                "quiet-limit = 4 s|5 s",
                "discover = maybe|on or off",
                "clock = gps|radarcape_gps",
                "source = 30005|HOST:PORT",
                "source = tcp://a:1|without",
                "source = ::1:30005|brackets",
                "source = a:70000|65535",
                "source = off|nothing to feed",
                "uat = 127.0.0.1:30005|source = off",
                "baud = fast|whole number",
                "state = ~/x|whole path",
                "relay = a:1|HOST:PORT=KEY",
                "relay = a:1=AAAA|44 characters",
                "relay = a:1=AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=|not a valid",
            })
    void whatIsDoubtfulIsRefusedWithFileLineNameAndFix(String line, String fix) {
        String text = line.startsWith("lat:") ? CLEAN + line + "\n" : with(line);
        String message = assertThrows(BadSetting.class, () -> read(text)).getMessage();

        assertTrue(message.startsWith("f.conf line " + text.lines().count() + ": " + line.split("[ :]")[0]), message);
        assertTrue(message.contains(fix), message);
    }

    @Test
    void settingsThatDoNotGoTogetherAreRefused() {
        String nine = IntStream.range(0, 9)
                .mapToObj(i -> RELAY.replace("relay.", i + "."))
                .collect(Collectors.joining());
        Map<String, String> expected = Map.of(
                CLEAN + "lat = 1\n",
                "already set (f.conf line 2)",
                CLEAN + "alt-msl = 1\n",
                "alt is already set",
                RELAY + "lat = 1\nalt = 1\n",
                "also needs lon",
                RELAY + RELAY,
                "named twice",
                RELAY + "relays = 2\ndiscover = off\n",
                "discover = on",
                nine,
                "at most 8",
                "r\0e\0",
                "UTF-8",
                "",
                "no relay is set");

        expected.forEach((text, words) -> assertTrue(
                assertThrows(BadSetting.class, () -> read(text)).getMessage().contains(words), words));
    }

    @ParameterizedTest
    @ValueSource(strings = {KEY, "key = " + KEY, "lat = " + KEY, "relay = " + KEY})
    void aPastedSecretIsNotRepeated(String line) {
        String message = assertThrows(BadSetting.class, () -> read(with(line))).getMessage();

        assertFalse(
                message.toLowerCase(Locale.ROOT).contains(KEY.substring(0, 12).toLowerCase(Locale.ROOT)), message);
    }

    @Test
    void aRoundedPlaceIsNearAndIsSharedWithItsNeighbours() throws BadSetting {
        Random random = new Random(1);
        Set<Place> nearby = new HashSet<>();
        for (int i = 0; i < 500; i++) {
            double lat = random.nextDouble(-90, 90);
            double lon = random.nextDouble(-180, 180);
            Place place = rounded(lat, lon);
            assertEquals(lat, place.latE7() / 1e7, 1001 / 111_320.0);
            assertTrue(Math.abs(lon - place.lonE7() / 1e7) * 111_320 * Math.cos(Math.toRadians(place.latE7() / 1e7))
                    <= 1001);
            nearby.add(rounded(52.5 + lat / 9e4, lon / 18e4));
        }
        assertTrue(nearby.size() <= 4, nearby.toString());
    }

    private static Place rounded(double lat, double lon) throws BadSetting {
        return read(RELAY
                        + String.format(Locale.ROOT, "lat = %.7f%nlon = %.7f%nalt = 34%nprecision = 2 km%n", lat, lon))
                .place();
    }

    @Test
    void noTextThrowsAnythingButARefusal() {
        Random random = new Random(1);
        String alphabet = "0123456789.,-+ °'\"NSEWmft#=:/[]\n\\~";
        int accepted = 0;
        for (int i = 0; i < 20_000; i++) {
            String value = random.ints(random.nextInt(9), 0, alphabet.length())
                    .mapToObj(at -> "" + alphabet.charAt(at))
                    .collect(Collectors.joining());
            Setting setting = Setting.ofFeeder().get(i % Setting.ofFeeder().size());
            try {
                read(with(setting.label() + " = " + value));
                accepted++;
            } catch (BadSetting e) {
                assertTrue(e.getMessage().startsWith("f.conf line"), e.getMessage());
            }
        }
        assertTrue(accepted > 100);
    }

    @Test
    void aWrittenFileReadsBackAndNoValueCanAddALine() throws BadSetting {
        String text = CLEAN + "source = /dev/serial/by-id/usb-No#1 # note\n";
        Entries entries = SettingsFile.read("f.conf", text, Setting.ofFeeder());
        Entries forged = Entries.of(List.of(new Entry(Setting.STATE, "/x\nlat = 1", "flag")));

        assertEquals(read(text), read(SettingsFile.write(entries, Setting.ofFeeder())));
        assertEquals("/dev/serial/by-id/usb-No#1", read(text).sources().get(0).address());
        assertThrows(BadSetting.class, () -> SettingsFile.write(forged, Setting.ofFeeder()));
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        String manual = Files.readString(Path.of("../docs/settings.md")) + Files.readString(Path.of("../docs/sink.md"));

        for (Setting setting : Setting.values()) {
            assertTrue(Setting.ofFeeder().contains(setting) || Setting.ofSink().contains(setting), setting.label());
            assertTrue(manual.contains("`" + setting.label() + "`"), setting.label());
        }
    }
}
