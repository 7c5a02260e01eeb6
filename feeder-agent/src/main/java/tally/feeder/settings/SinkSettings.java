package tally.feeder.settings;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;

/** Everything that the sink is told. */
public record SinkSettings(
        Endpoint listen,
        boolean acceptsAny,
        Set<PublicKey> accepted,
        @Nullable Endpoint beastOut,
        @Nullable Endpoint uatOut,
        Path state) {
    public static final int MAX_KEYS = 1024;

    public static SinkSettings read(Entries entries) throws BadSetting {
        boolean any = false;
        Set<PublicKey> accepted = new HashSet<>();
        for (Entry entry : entries.every(Setting.ACCEPT)) {
            if (entry.value().equalsIgnoreCase("any")) {
                any = true;
            } else if (accepted.add(entry.read(PublicKey::parse)) && accepted.size() > MAX_KEYS) {
                throw entry.refuse("at most " + MAX_KEYS + " keys can be listed");
            }
        }
        if (!any && accepted.isEmpty()) {
            throw new BadSetting(
                    "accept is not set, so the sink would admit nobody; give it each feeder's key, or any");
        }
        return new SinkSettings(
                entries.get(Setting.LISTEN).read(Endpoint::parse),
                any,
                Set.copyOf(accepted),
                optional(entries, Setting.BEAST_OUT),
                optional(entries, Setting.UAT_OUT),
                FeederSettings.folder(entries.get(Setting.SINK_STATE)));
    }

    public boolean admits(PublicKey key) {
        return acceptsAny || accepted.contains(key);
    }

    private static @Nullable Endpoint optional(Entries entries, Setting setting) throws BadSetting {
        boolean off = !entries.has(setting) || entries.get(setting).value().equalsIgnoreCase("off");
        return off ? null : entries.get(setting).read(Endpoint::parse);
    }
}
