package tally.feeder.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.RelayAddress;

/**
 * Every setting, defined once for its flag, its line in the file, {@code --help} and the manual page.
 *
 * @param <T> what its text is read as
 */
public final class Setting<T> {
    private enum Trait {
        FEEDER,
        SINK,
        REPEATABLE,
        PATH
    }

    /** In the order in which they are shown. */
    private static final List<Setting<?>> ALL = new ArrayList<>();

    public static final Setting<Optional<String>> SOURCE = define(
            "source",
            "HOST:PORT|PATH|off",
            "127.0.0.1:30005",
            "The 1090 MHz receiver: a decoder's BEAST or AVR port, or a serial device.",
            Values::receiver,
            Trait.FEEDER);
    public static final Setting<Optional<String>> UAT = define(
            "uat",
            "HOST:PORT|PATH|off",
            "off",
            "The 978 MHz receiver: dump978's raw port (30978), or a serial device.",
            Values::receiver,
            Trait.FEEDER);
    public static final Setting<Integer> BAUD =
            define("baud", "RATE|auto", "auto", "The speed of a serial source.", Values::baud, Trait.FEEDER);
    public static final Setting<Long> QUIET_LIMIT = define(
            "quiet-limit",
            "TIME|off",
            "6 h",
            "With no reception for this long the 1090 MHz source is degraded, as with a dead antenna. 5 s and up.",
            Values::quietLimit,
            Trait.FEEDER);
    public static final Setting<RelayAddress> RELAY = define(
            "relay",
            "HOST:PORT=KEY",
            null,
            "A relay to feed. One is required; repeat it for up to 8.",
            RelayAddress::parse,
            Trait.FEEDER,
            Trait.REPEATABLE);
    public static final Setting<Integer> RELAYS = define(
            "relays",
            "COUNT",
            null,
            "How many relays to feed, up to 8. Beyond the named ones, they are taken from those that relays suggest.",
            text -> Numbers.whole(text, 1, RelaySettings.MAX_RELAYS),
            Trait.FEEDER);
    public static final Setting<Boolean> DISCOVER = define(
            "discover",
            "on|off",
            "on",
            "Whether to use the relays that relays suggest: in place of one that is away, and to make up the number in relays.",
            Values::onOrOff,
            Trait.FEEDER);
    public static final Setting<Double> LAT = define(
            "lat",
            "DEGREES",
            null,
            "The antenna's latitude. A place that is set becomes public; none is sent otherwise.",
            Degrees::latitude,
            Trait.FEEDER);
    public static final Setting<Double> LON =
            define("lon", "DEGREES", null, "The antenna's longitude.", Degrees::longitude, Trait.FEEDER);
    public static final Setting<Double> ALT = define(
            "alt",
            "HEIGHT",
            null,
            "The antenna's height above the WGS84 ellipsoid, in metres unless it ends in ft.",
            PlaceSetting::height,
            Trait.FEEDER);
    public static final Setting<Double> ALT_MSL = define(
            "alt-msl",
            "HEIGHT",
            null,
            "The antenna's height above sea level, in place of alt. Needs the package proj-data.",
            PlaceSetting::height,
            Trait.FEEDER);
    public static final Setting<Long> PRECISION = define(
            "precision",
            "METRES",
            "0",
            "Rounds the place to this many metres before it is signed. 0 is exact; anything more takes the receiver out of multilateration.",
            PlaceSetting::precision,
            Trait.FEEDER);
    public static final Setting<Optional<ClockClass>> CLOCK = define(
            "clock",
            "NAME",
            "auto",
            "The kind of counter: auto, unknown, dump1090, beast, radarcape_12mhz or radarcape_gps.",
            Values::clock,
            Trait.FEEDER);
    public static final Setting<Integer> CEILING = define(
            "ceiling",
            "BYTES",
            "128000",
            "The most observation bytes a second, 1000 to 2000000. Past it receptions are thinned, and the feeder is degraded.",
            FeederSettings::ceiling,
            Trait.FEEDER);
    public static final Setting<Long> BUDGET = define(
            "budget",
            "SIZE|off",
            "off",
            "The most upload a month, to all relays together, such as 5 GB. Receptions are thinned so that every aircraft stays visible.",
            text -> FeederSettings.budget(text, 1),
            Trait.FEEDER);
    public static final Setting<Endpoint> LISTEN =
            define("listen", "HOST:PORT", "127.0.0.1:10900", "Where feeders connect.", Endpoint::parse, Trait.SINK);
    public static final Setting<Optional<NamedKey>> ACCEPT = define(
            "accept",
            "KEY [NAME]|any",
            null,
            "A feeder's public key to admit, and its name if it has one. One is required; repeat it for up to 1024.",
            text -> text.equalsIgnoreCase("any") ? Optional.empty() : Optional.of(NamedKey.parse(text)),
            Trait.SINK,
            Trait.REPEATABLE);
    public static final Setting<Optional<SinkSettings.NamedPort>> BEAST_OUT = define(
            "beast-out",
            "HOST:PORT [NAME]",
            null,
            "Where a decoder can read 1090 MHz receptions as BEAST: of all feeders, or of the one named. Repeatable.",
            SinkSettings.NamedPort::parse,
            Trait.SINK,
            Trait.REPEATABLE);
    public static final Setting<Optional<SinkSettings.NamedPort>> UAT_OUT = define(
            "uat-out",
            "HOST:PORT [NAME]",
            null,
            "The same for 978 MHz receptions, as dump978's lines.",
            SinkSettings.NamedPort::parse,
            Trait.SINK,
            Trait.REPEATABLE);
    public static final Setting<Optional<Path>> ARCHIVE = define(
            "archive",
            "DIR|off",
            "off",
            "A folder in which every verified batch is kept as it was signed.",
            Values::pathOrOff,
            Trait.SINK,
            Trait.PATH);
    public static final Setting<Long> ARCHIVE_LIMIT = define(
            "archive-limit",
            "SIZE|off",
            "off",
            "The most that the archive may hold, such as 500 GB. Past it the oldest files are deleted.",
            Values::bytesOrOff,
            Trait.SINK);
    public static final Setting<Boolean> PACK = define(
            "pack",
            "on|off",
            "on",
            "Whether finished archive files are packed to a quarter of their size. verify reads those from release 1.2.0 on.",
            Values::onOrOff,
            Trait.SINK);
    public static final Setting<Long> SINK_QUIET_LIMIT = define(
            "quiet-limit",
            "TIME|off",
            "6 h",
            "With no reception from a listed feeder for this long, the sink is degraded. 5 s and up.",
            Values::quietLimit,
            Trait.SINK);
    public static final Setting<Optional<Path>> METRICS = define(
            "metrics",
            "FILE|off",
            null,
            "A .prom file for node_exporter. Default: metrics.prom in the service's folder under /run, and otherwise off.",
            Values::metricsFile,
            Trait.FEEDER,
            Trait.SINK,
            Trait.PATH);
    public static final Setting<Path> STATE = define(
            "state",
            "DIR",
            "/var/lib/tally-feeder",
            "The folder that holds the key and the relay hints.",
            Values::path,
            Trait.FEEDER,
            Trait.PATH);
    public static final Setting<Path> SINK_STATE = define(
            "state",
            "DIR",
            "/var/lib/tally-feeder-sink",
            "The folder that holds the sink's key, and key.old while it is rotated.",
            Values::path,
            Trait.SINK,
            Trait.PATH);

    private final String label;
    private final String valueName;
    private final @Nullable String fallback;
    private final String help;
    private final Function<String, T> parser;
    private final List<Trait> traits;

    private Setting(
            String label,
            String valueName,
            @Nullable String fallback,
            String help,
            Function<String, T> parser,
            List<Trait> traits) {
        this.label = label;
        this.valueName = valueName;
        this.fallback = fallback;
        this.help = help;
        this.parser = parser;
        this.traits = traits;
    }

    /** The parser refuses with an {@link IllegalArgumentException} that says what to write. */
    private static <T> Setting<T> define(
            String label,
            String valueName,
            @Nullable String fallback,
            String help,
            Function<String, T> parser,
            Trait... traits) {
        Setting<T> setting = new Setting<>(label, valueName, fallback, help, parser, List.of(traits));
        ALL.add(setting);
        return setting;
    }

    public static List<Setting<?>> ofFeeder() {
        return having(Trait.FEEDER);
    }

    public static List<Setting<?>> ofSink() {
        return having(Trait.SINK);
    }

    private static List<Setting<?>> having(Trait trait) {
        List<Setting<?>> found = new ArrayList<>(ALL);
        found.removeIf(setting -> !setting.traits.contains(trait));
        return found;
    }

    /** The name in a file, and after the dashes of a flag. */
    public String label() {
        return label;
    }

    public String valueName() {
        return valueName;
    }

    public @Nullable String fallback() {
        return fallback;
    }

    public String help() {
        return fallback == null ? help : help + " Default: " + fallback + ".";
    }

    public T read(Entry entry) throws BadSetting {
        return entry.read(parser);
    }

    public boolean isPath() {
        return traits.contains(Trait.PATH);
    }

    boolean isRepeatable() {
        return traits.contains(Trait.REPEATABLE);
    }

    /** The setting that says the same thing another way, or this one. */
    Setting<?> alternative() {
        return this == ALT ? ALT_MSL : this == ALT_MSL ? ALT : this;
    }
}
