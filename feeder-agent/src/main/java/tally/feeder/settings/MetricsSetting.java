package tally.feeder.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where the file for node_exporter goes. */
public final class MetricsSetting {
    private MetricsSetting() {}

    /** Null for none. */
    public static @Nullable Path read(Entries entries, @Nullable Path usual) throws BadSetting {
        if (!entries.has(Setting.METRICS)) {
            return usual;
        }
        Entry entry = entries.get(Setting.METRICS);
        // This also keeps a slip from replacing some other file.
        if (!entry.isOff() && !entry.value().endsWith(".prom")) {
            throw entry.refuse("node_exporter reads only files that end in .prom; name such a file, or write off");
        }
        return entry.isOff() ? null : entry.path();
    }
}
