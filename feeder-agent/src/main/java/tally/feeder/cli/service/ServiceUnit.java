package tally.feeder.cli.service;

import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.sink.SinkSetting;

/** One of the package's services, and where its files are unless its settings say otherwise. */
public record ServiceUnit(
        String name, String config, @Nullable String instance) {
    public static final ServiceUnit FEEDER = new ServiceUnit("tally-feeder", "/etc/tally-feeder.conf", null);
    public static final ServiceUnit SINK = new ServiceUnit("tally-feeder-sink", "/etc/tally-feeder-sink.conf", null);

    /** Returns the service of a further antenna. */
    public static ServiceUnit ofInstance(String instance) throws ParseException {
        if (!instance.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,31}")) {
            throw new ParseException("--instance takes a name of up to 32 letters, digits, - and _");
        }
        return new ServiceUnit("tally-feeder@" + instance, "/etc/tally-feeder/" + instance + ".conf", instance);
    }

    static boolean isStateOfAnInstance(Path folder) {
        return Path.of("/var/lib").equals(folder.getParent())
                && folder.getFileName().toString().startsWith("tally-feeder@");
    }

    public boolean isSink() {
        return name.equals(SINK.name);
    }

    public List<Setting<?>> settings() {
        return isSink() ? SinkSetting.ALL : FeederSetting.ALL;
    }

    public Setting<Path> stateSetting() {
        return isSink() ? SinkSetting.STATE : FeederSetting.STATE;
    }

    public Path state() {
        return Path.of("/var/lib", name);
    }

    public Path socket() {
        return Path.of("/run", name, LocalSocket.NAME);
    }

    /** Returns the flags that select this service on the command line. */
    public String flags() {
        return instance != null ? " --instance " + instance : isSink() ? " --sink" : "";
    }
}
