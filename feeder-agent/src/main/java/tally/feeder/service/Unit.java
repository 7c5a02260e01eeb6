package tally.feeder.service;

import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;
import tally.feeder.settings.Setting;
import tally.feeder.system.LocalSocket;

/** One of the package's services, and where its files are unless its settings say otherwise. */
public record Unit(String name, String config, @Nullable String instance) {
    public static final Unit FEEDER = new Unit("tally-feeder", "/etc/tally-feeder.conf", null);
    public static final Unit SINK = new Unit("tally-feeder-sink", "/etc/tally-feeder-sink.conf", null);

    /** A further antenna's. */
    public static Unit ofInstance(String instance) throws ParseException {
        if (!instance.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,31}")) {
            throw new ParseException("--instance takes a name of up to 32 letters, digits, - and _");
        }
        return new Unit("tally-feeder@" + instance, "/etc/tally-feeder/" + instance + ".conf", instance);
    }

    static boolean isStateOfAnInstance(Path folder) {
        return Path.of("/var/lib").equals(folder.getParent())
                && folder.getFileName().toString().startsWith("tally-feeder@");
    }

    public boolean isSink() {
        return name.equals(SINK.name);
    }

    public List<Setting<?>> settings() {
        return isSink() ? Setting.ofSink() : Setting.ofFeeder();
    }

    public Setting<Path> stateSetting() {
        return isSink() ? Setting.SINK_STATE : Setting.STATE;
    }

    public Path state() {
        return Path.of("/var/lib", name);
    }

    public Path socket() {
        return Path.of("/run", name, LocalSocket.NAME);
    }

    /** What selects it on the command line. */
    public String flags() {
        return instance != null ? " --instance " + instance : isSink() ? " --sink" : "";
    }
}
