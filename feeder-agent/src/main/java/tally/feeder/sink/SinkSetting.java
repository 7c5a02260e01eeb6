package tally.feeder.sink;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tally.feeder.runtime.settings.NamedKey;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.ValueParsers;
import tally.feeder.wire.Endpoint;

/** Every setting of the sink, defined once for its flag, its line in the file, {@code --help} and the manual page. */
public final class SinkSetting {
    public static final Setting<Endpoint> LISTEN =
            Setting.of("listen", "HOST:PORT", "127.0.0.1:10900", "Where feeders connect.", Endpoint::parse);
    public static final Setting<Optional<NamedKey>> ACCEPT = Setting.<Optional<NamedKey>>of(
                    "accept",
                    "KEY [NAME]|any",
                    null,
                    "A feeder's public key to admit, and its name if it has one. One is required; repeat it for up to 1024.",
                    text -> text.equalsIgnoreCase("any") ? Optional.empty() : Optional.of(NamedKey.parse(text)))
            .repeatable(SinkSetting::beginAlike);
    public static final Setting<Optional<SinkSettings.NamedPort>> BEAST_OUT = Setting.of(
                    "beast-out",
                    "HOST:PORT [NAME]",
                    null,
                    "Where a decoder can read 1090 MHz receptions as BEAST: of all feeders, or of the one named. Repeatable.",
                    SinkSettings.NamedPort::parse)
            .repeatable(SinkSetting::beginAlike);
    public static final Setting<Optional<SinkSettings.NamedPort>> UAT_OUT = Setting.of(
                    "uat-out",
                    "HOST:PORT [NAME]",
                    null,
                    "The same for 978 MHz receptions, as dump978's lines.",
                    SinkSettings.NamedPort::parse)
            .repeatable(SinkSetting::beginAlike);
    public static final Setting<Optional<Path>> ARCHIVE = Setting.of(
                    "archive",
                    "DIR|off",
                    "off",
                    "A folder in which every verified batch is kept as it was signed.",
                    ValueParsers::pathOrOff)
            .asPath();
    public static final Setting<Long> ARCHIVE_LIMIT = Setting.of(
            "archive-limit",
            "SIZE|off",
            "off",
            "The most that the archive may hold, such as 500 GB. Past it the oldest files are deleted.",
            ValueParsers::bytesOrOff);
    public static final Setting<Boolean> PACK = Setting.of(
            "pack",
            "on|off",
            "on",
            "Whether finished archive files are packed to a quarter of their size.",
            ValueParsers::onOrOff);
    public static final Setting<Long> QUIET_LIMIT = Setting.of(
            "quiet-limit",
            "TIME|off",
            "6 h",
            "With no reception from a listed feeder for this long, the sink is degraded. 5 s and up.",
            ValueParsers::quietLimit);
    public static final Setting<Path> STATE = Setting.of(
                    "state",
                    "DIR",
                    "/var/lib/tally-feeder-sink",
                    "The folder that holds the sink's key, and key.old while it is rotated.",
                    ValueParsers::path)
            .asPath();

    /** The settings stand here in the order in which they are shown. */
    public static final List<Setting<?>> ALL = List.of(
            LISTEN, ACCEPT, BEAST_OUT, UAT_OUT, ARCHIVE, ARCHIVE_LIMIT, PACK, QUIET_LIMIT, Setting.METRICS, STATE);

    private SinkSetting() {}

    /** The first word of a repeatable value is its key or its port, and the rest is only a name. */
    private static boolean beginAlike(String one, String other) {
        return one.split(" ", 2)[0].equals(other.split(" ", 2)[0]);
    }
}
