package tally.feeder.cli.service;

import java.util.ArrayList;
import java.util.List;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.runtime.settings.Setting;

/**
 * The variables that other feeders' containers share, such as BEASTHOST and LAT. They count only in the container, and
 * any TALLY_ variable overrides them.
 */
final class SharedVariables {
    private final Environment environment;
    private final Entries own;

    /** {@code own} holds the settings that were given in this program's own way. */
    SharedVariables(Environment environment, Entries own) {
        this.environment = environment;
        this.own = own;
    }

    Entries entries() throws BadSetting {
        List<Entry> entries = new ArrayList<>();
        addReceiver(entries, FeederSetting.SOURCE, "BEASTHOST", "BEASTPORT", 30005);
        addReceiver(entries, FeederSetting.UAT, "UAT_RECEIVER_HOST", "UAT_RECEIVER_PORT", 30978);
        if (environment.value("BEASTHOST") == null && environment.value("UAT_RECEIVER_HOST") != null) {
            entries.add(new Entry(FeederSetting.SOURCE, "off", "UAT_RECEIVER_HOST"));
        }
        if (!lacksHeight() && (hasCoordinate() || own.has(FeederSetting.LAT))) {
            add(entries, FeederSetting.LAT, "LAT");
            add(entries, FeederSetting.LON, longitudeName());
            add(entries, FeederSetting.ALT_MSL, "ALT");
        }
        return Entries.of(entries);
    }

    /**
     * Returns whether coordinates are given without a height. Other containers allow that, but a signed place needs one.
     */
    boolean lacksHeight() {
        return hasCoordinate()
                && environment.value("ALT") == null
                && !own.has(FeederSetting.ALT)
                && !own.has(FeederSetting.ALT_MSL);
    }

    private boolean hasCoordinate() {
        return environment.value("LAT") != null
                || environment.value("LONG") != null
                || environment.value("LON") != null;
    }

    private String longitudeName() throws BadSetting {
        String value = environment.value("LONG");
        String other = environment.value("LON");
        if (value != null && other != null && !value.equals(other) && !own.has(FeederSetting.LON)) {
            throw new BadSetting("LONG and LON are both set, and differ; remove one of the two");
        }
        return value != null ? "LONG" : "LON";
    }

    private void add(List<Entry> entries, Setting<?> setting, String name) {
        String value = environment.value(name);
        if (value != null) {
            entries.add(new Entry(setting, value, name));
        }
    }

    private void addReceiver(List<Entry> entries, Setting<?> setting, String hostName, String portName, int usualPort) {
        String host = environment.value(hostName);
        String port = environment.value(portName);
        if (host != null && port == null && host.matches("([^:]+|\\[.*]):\\d+")) {
            entries.add(new Entry(setting, host, hostName));
        } else if (host != null) {
            String plainHost = host.matches("[^\\[]*:.*:.*") ? "[" + host + "]" : host;
            entries.add(new Entry(
                    setting,
                    plainHost + ":" + (port == null ? usualPort : port),
                    port == null ? hostName : hostName + " and " + portName));
        }
    }
}
