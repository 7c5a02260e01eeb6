package tally.feeder.feed.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.HOUR;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsEditor;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.SinkSetting;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.RelayAddress;

class SettingsTest {
    private static final String KEY = "Kay64UG8yvCyLhqU000LxzYeUm0L/hLIl5S8kyKWbdc=";
    private static final String RELAY = "relay = relay.example:10900=" + KEY + "\n";
    private static final String CLEAN = RELAY + "lat = 52.5163\nlon = -1.3777\nalt = 34\n";

    private static FeederSettings read(String text) throws BadSetting {
        return FeederSettings.read(SettingsFile.read("f.conf", text, FeederSetting.ALL), "f.conf", (lat, lon) -> 46);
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
                "lat = 52°.5163",
                "lat = 52°30'.978N",
                "lat = 52°30'58\".68",
                "lat = 52.5163;roof",
                "lat = 52.5163 ; roof",
                "relay = Relay.example: 10900 = " + KEY + "#club",
                "relay = relay.example:10900=Kay64UG8yvCyLhqU000LxzYeUm0L_hLIl5S8kyKWbdc",
                "budget = none",
                "source = 127.0.0.1 : 30005",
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
                "precision = 200,000|thousands",
                "alt = 12.000|thousands",
                "alt = 12,345|thousands",
                "lat = 52° .5|-90 to 90",
                "lat = 52.5\uFFFDN|UTF-8",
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
            Setting<?> setting = FeederSetting.ALL.get(i % FeederSetting.ALL.size());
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
    void anEditChangesItsValuesAndNoOtherByte() throws BadSetting {
        String before = "# Z\u00fcrich\r\nLAT=1 ; roof\r\nlon = 2#mast\r\nalt = 3\r\n" + RELAY.strip()
                + " # club\r\n#ceiling = BYTES\r\nsource = /dev/No#1";
        String other = "relay.example:10900=" + new Identity(new byte[32]).publicKey();
        SettingsEditor editor = new SettingsEditor(before.getBytes(ISO_8859_1), FeederSetting.ALL);

        editor.apply(SettingsFile.read(
                "f",
                "lat=5\nlon=6\nalt-msl=3\nceiling=9000\nsource=/dev/No#1\nrelay=b:1=" + KEY + "\nrelay=" + other,
                FeederSetting.ALL));

        assertEquals(
                "# Z\u00fcrich\r\nLAT=5 ; roof\r\nlon = 6 #mast\r\n#alt = 3\r\nrelay = b:1=" + KEY
                        + " # club\r\nrelay = " + other
                        + "\r\n#ceiling = BYTES\r\nceiling = 9000\r\nsource = /dev/No#1\r\nalt-msl = 3\r\n",
                new String(editor.bytes(), ISO_8859_1));
        assertTrue(editor.changes()
                .containsAll(List.of("changed lat from 1 to 5", "removed alt = 3", "added ceiling = 9000")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/x\nlat = 1", "/x #y", "'x'"})
    void noValueCanAddALineOrReadBackAsAnother(String value) throws BadSetting {
        Entries forged = Entries.of(List.of(new Entry(FeederSetting.STATE, value, "flag")));

        assertThrows(BadSetting.class, () -> new SettingsEditor(new byte[0], FeederSetting.ALL).apply(forged));
    }

    @Test
    void thePlaceholderIsNotSentAndAnInterfaceKeepsItsCapitals() throws BadSetting {
        FeederSettings settings =
                read(RELAY + "lat = 0.000\nlon = -0\nalt = 0\nsource = [FE80::1%enP4s0]:30005\ndiscover = none\n");

        assertTrue(settings.place() == null);
        assertTrue(settings.placeholder());
        assertFalse(settings.relays().discover());
        assertEquals("[fe80::1%enP4s0]:30005", settings.sources().get(0).address());
    }

    @Test
    void theManualListsEverySetting() throws IOException {
        String manual = Files.readString(Path.of("../docs/settings.md")) + Files.readString(Path.of("../docs/sink.md"));

        for (Setting<?> setting : Stream.concat(FeederSetting.ALL.stream(), SinkSetting.ALL.stream())
                .toList()) {
            assertTrue(manual.contains("`" + setting.label() + "`"), setting.label());
        }
    }
}
