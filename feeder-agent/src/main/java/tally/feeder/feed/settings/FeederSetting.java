package tally.feeder.feed.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tally.feeder.runtime.settings.Degrees;
import tally.feeder.runtime.settings.Numbers;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.ValueParsers;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.RelayAddress;

/** Every setting of the feeder, defined once for its flag, its line in the file, {@code --help} and the manual page. */
public final class FeederSetting {
    public static final Setting<Optional<String>> SOURCE = Setting.of(
            "source",
            "HOST:PORT|PATH|off",
            "127.0.0.1:30005",
            "The 1090 MHz receiver: a decoder's BEAST or AVR port, or a serial device.",
            ValueParsers::receiver);
    public static final Setting<Optional<String>> UAT = Setting.of(
            "uat",
            "HOST:PORT|PATH|off",
            "off",
            "The 978 MHz receiver: dump978's raw port (30978), or a serial device.",
            ValueParsers::receiver);
    public static final Setting<Integer> BAUD =
            Setting.of("baud", "RATE|auto", "auto", "The speed of a serial source.", ValueParsers::baud);
    public static final Setting<Long> QUIET_LIMIT = Setting.of(
            "quiet-limit",
            "TIME|off",
            "6 h",
            "With no reception for this long the 1090 MHz source is degraded, as with a dead antenna. 5 s and up.",
            ValueParsers::quietLimit);
    public static final Setting<RelayAddress> RELAY = Setting.of(
                    "relay",
                    "HOST:PORT=KEY",
                    null,
                    "A relay to feed. One is required; repeat it for up to 8.",
                    RelayAddress::parse)
            .repeatable(RelaySettings::nameSameRelay);
    public static final Setting<Integer> RELAYS = Setting.of(
            "relays",
            "COUNT",
            null,
            "How many relays to feed, up to 8. Beyond the named ones, they are taken from those that relays suggest.",
            text -> Numbers.whole(text, 1, RelaySettings.MAX_RELAYS));
    public static final Setting<Boolean> DISCOVER = Setting.of(
            "discover",
            "on|off",
            "on",
            "Whether to use the relays that relays suggest: in place of one that is away, and to make up the number in relays.",
            ValueParsers::onOrOff);
    public static final Setting<Double> LAT = Setting.of(
            "lat",
            "DEGREES",
            null,
            "The antenna's latitude. A place that is set becomes public; none is sent otherwise.",
            Degrees::latitude);
    public static final Setting<Double> LON =
            Setting.of("lon", "DEGREES", null, "The antenna's longitude.", Degrees::longitude);
    public static final Setting<Double> ALT = Setting.of(
                    "alt",
                    "HEIGHT",
                    null,
                    "The antenna's height above the WGS84 ellipsoid, in metres unless it ends in ft.",
                    PlaceSetting::height)
            .excluding("alt-msl");
    public static final Setting<Double> ALT_MSL = Setting.of(
                    "alt-msl",
                    "HEIGHT",
                    null,
                    "The antenna's height above sea level, in place of alt. Needs the package proj-data.",
                    PlaceSetting::height)
            .excluding("alt");
    public static final Setting<Long> PRECISION = Setting.of(
            "precision",
            "METRES",
            "0",
            "Rounds the place to this many metres before it is signed. 0 is exact; anything more takes the receiver out of multilateration.",
            PlaceSetting::precision);
    public static final Setting<Optional<ClockClass>> CLOCK = Setting.of(
            "clock",
            "NAME",
            "auto",
            "The kind of counter: auto, unknown, dump1090, beast, radarcape_12mhz or radarcape_gps.",
            ValueParsers::clock);
    public static final Setting<Integer> CEILING = Setting.of(
            "ceiling",
            "BYTES",
            "128000",
            "The most observation bytes a second, 1000 to 2000000. Past it receptions are thinned, and the feeder is degraded.",
            FeederSettings::ceiling);
    public static final Setting<Long> BUDGET = Setting.of(
            "budget",
            "SIZE|off",
            "off",
            "The most upload a month, to all relays together, such as 5 GB. Receptions are thinned so that every aircraft stays visible.",
            text -> FeederSettings.budget(text, 1));
    public static final Setting<Path> STATE = Setting.of(
                    "state",
                    "DIR",
                    "/var/lib/tally-feeder",
                    "The folder that holds the key and the relay hints.",
                    ValueParsers::path)
            .asPath();

    /** The settings stand here in the order in which they are shown. */
    public static final List<Setting<?>> ALL = List.of(
            SOURCE,
            UAT,
            BAUD,
            QUIET_LIMIT,
            RELAY,
            RELAYS,
            DISCOVER,
            LAT,
            LON,
            ALT,
            ALT_MSL,
            PRECISION,
            CLOCK,
            CEILING,
            BUDGET,
            Setting.METRICS,
            STATE);

    private FeederSetting() {}
}
