package tally.feeder.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.sink.SinkSetting;

/** Every command and its flags, defined once for parsing, {@code --help}, the manual page and completion. */
enum Command {
    SETUP(
            "Find the receiver and the place, ask for the rest, check, write the settings and start the service. With --relay, which adds a relay, or with any setting once a relay is set, it asks nothing. With --sink it sets up a club's sink in the same way."),
    STATUS(
            "Show what the running feeder or sink is doing. Exits 0 if it is feeding, 1 if degraded, 3 if not running, 4 if it cannot tell."),
    CHECK("Try the settings, each source and each relay, and say what to fix. Publishes nothing."),
    KEY("Print this antenna's public key, creating the identity if there is none."),
    RUN("Feed. This is what the service starts."),
    SINK("Be a version 1 endpoint: verify feeders, and serve their receptions to a local decoder."),
    VERIFY(
            "Check a sink's archive files or folders, and say what each antenna heard. Exits 1 if anything is altered or nothing verifies."),
    DEMO("Run a simulated receiver, the feeder and a sink on loopback, and print what the sink verified.");

    private final String summary;

    Command(String summary) {
        this.summary = summary;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the command's name, followed by its operands. */
    String usage() {
        return label() + (this == VERIFY ? " [PATH...]" : "");
    }

    String summary() {
        return summary;
    }

    List<Flag> flags() {
        return switch (this) {
            case SETUP ->
                with(
                        FeederSetting.ALL,
                        Flag.CONFIG,
                        Flag.INSTANCE,
                        Flag.SINK,
                        Flag.FORCE,
                        Flag.REMOVE_RELAY,
                        Flag.REMOVE_PLACE);
            case STATUS ->
                with(
                        List.of(FeederSetting.STATE),
                        Flag.JSON,
                        Flag.PROMETHEUS,
                        Flag.HISTORY,
                        Flag.CONFIG,
                        Flag.SINK,
                        Flag.INSTANCE);
            case CHECK -> with(FeederSetting.ALL, Flag.CONFIG, Flag.SINK, Flag.INSTANCE);
            case RUN -> with(FeederSetting.ALL, Flag.CONFIG, Flag.INSTANCE);
            case KEY -> with(List.of(FeederSetting.STATE), Flag.NEW, Flag.CONFIG, Flag.SINK, Flag.INSTANCE);
            case VERIFY ->
                List.of(
                        Flag.OF_SINK,
                        Flag.OF_SINK_CONFIG,
                        Flag.ACCEPT,
                        Flag.FROM,
                        Flag.TO,
                        Flag.FEEDER,
                        Flag.AIRCRAFT,
                        Flag.FLIGHTS,
                        Flag.NEAR,
                        Flag.WITHIN,
                        Flag.KML,
                        Flag.JSON,
                        Flag.CSV,
                        Flag.REPLAY,
                        Flag.BEAST,
                        Flag.UAT_LINES,
                        Flag.EXTRACT);
            case SINK -> with(SinkSetting.ALL, Flag.SINK_CONFIG);
            case DEMO -> List.of(Flag.SECONDS);
        };
    }

    /**
     * Returns the flags that apply in place of the usual ones when {@code --sink} is given. It is empty if those
     * apply.
     */
    List<Flag> sinkFlags() {
        return this == SETUP
                ? with(SinkSetting.ALL, Flag.CONFIG, Flag.SINK, Flag.FORCE, Flag.REMOVE_ACCEPT)
                : List.of();
    }

    private static List<Flag> with(List<Setting<?>> settings, Flag... others) {
        List<Flag> flags = new ArrayList<>(List.of(others));
        for (Setting<?> setting : settings) {
            flags.add(Flag.of(setting));
        }
        return flags;
    }
}
