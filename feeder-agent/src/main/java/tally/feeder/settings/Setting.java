package tally.feeder.settings;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every setting, defined once for its flag, its line in the file, {@code --help} and the manual page. */
public enum Setting {
    SOURCE(
            "HOST:PORT|PATH|off",
            "127.0.0.1:30005",
            "The 1090 MHz receiver: a decoder's BEAST or AVR port, or a serial device."),
    UAT("HOST:PORT|PATH|off", "off", "The 978 MHz receiver: dump978's raw port (30978), or a serial device."),
    BAUD("RATE|auto", "auto", "The speed of a serial source."),
    QUIET_LIMIT(
            "TIME|off",
            "6 h",
            "With no reception for this long the 1090 MHz source is degraded, as with a dead antenna. 5 s and up."),
    RELAY("HOST:PORT=KEY", null, "A relay to feed. One is required; repeat it for up to 8."),
    RELAYS(
            "COUNT",
            null,
            "How many relays to feed, up to 8. Beyond the named ones, they are taken from those that relays suggest."),
    DISCOVER(
            "on|off",
            "on",
            "Whether to use the relays that relays suggest: in place of one that is away, and to make up the number in relays."),
    LAT("DEGREES", null, "The antenna's latitude. A place that is set becomes public; none is sent otherwise."),
    LON("DEGREES", null, "The antenna's longitude."),
    ALT("HEIGHT", null, "The antenna's height above the WGS84 ellipsoid, in metres unless it ends in ft."),
    ALT_MSL("HEIGHT", null, "The antenna's height above sea level, in place of alt. Needs the package proj-data."),
    PRECISION(
            "METRES",
            "0",
            "Rounds the place to this many metres before it is signed. 0 is exact; anything more takes the receiver out of multilateration."),
    CLOCK("NAME", "auto", "The kind of counter: auto, unknown, dump1090, beast, radarcape_12mhz or radarcape_gps."),
    CEILING(
            "BYTES",
            "128000",
            "The most observation bytes a second, 1000 to 2000000. Past it receptions are thinned, and the feeder is degraded."),
    BUDGET(
            "SIZE|off",
            "off",
            "The most upload a month, to all relays together, such as 5 GB. Receptions are thinned so that every aircraft stays visible."),
    STATE("DIR", "/var/lib/tally-feeder", "The folder that holds the key and the relay hints."),

    METRICS(
            "FILE|off",
            null,
            "A .prom file for node_exporter. Default: metrics.prom in the service's folder under /run, and otherwise off."),
    LISTEN("HOST:PORT", "127.0.0.1:10900", "Where feeders connect."),
    ACCEPT(
            "KEY [NAME]|any",
            null,
            "A feeder's public key to admit, and its name if it has one. One is required; repeat it for up to 1024."),
    BEAST_OUT(
            "HOST:PORT [NAME]",
            null,
            "Where a decoder can read 1090 MHz receptions as BEAST: of all feeders, or of the one named. Repeatable."),
    UAT_OUT("HOST:PORT [NAME]", null, "The same for 978 MHz receptions, as dump978's lines."),
    ARCHIVE("DIR|off", "off", "A folder in which every verified batch is kept as it was signed."),
    ARCHIVE_LIMIT(
            "SIZE|off",
            "off",
            "The most that the archive may hold, such as 500 GB. Past it the oldest files are deleted."),
    SINK_STATE(
            "DIR",
            "/var/lib/tally-feeder-sink",
            "The folder that holds the sink's key, and key.old while it is rotated.");

    private final String valueName;
    private final @Nullable String fallback;
    private final String help;

    Setting(String valueName, @Nullable String fallback, String help) {
        this.valueName = valueName;
        this.fallback = fallback;
        this.help = help;
    }

    public static List<Setting> ofFeeder() {
        return List.of(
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
                METRICS,
                STATE);
    }

    public static List<Setting> ofSink() {
        return List.of(LISTEN, ACCEPT, BEAST_OUT, UAT_OUT, ARCHIVE, ARCHIVE_LIMIT, METRICS, SINK_STATE);
    }

    /** The name in a file, and after the dashes of a flag. */
    public String label() {
        return this == SINK_STATE ? "state" : name().toLowerCase(Locale.ROOT).replace('_', '-');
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

    public boolean isPath() {
        return this == STATE || this == SINK_STATE || this == ARCHIVE || this == METRICS;
    }

    boolean isRepeatable() {
        return this == RELAY || this == ACCEPT || this == BEAST_OUT || this == UAT_OUT;
    }

    /** The setting that says the same thing another way, or this one. */
    Setting rival() {
        return this == ALT ? ALT_MSL : this == ALT_MSL ? ALT : this;
    }
}
