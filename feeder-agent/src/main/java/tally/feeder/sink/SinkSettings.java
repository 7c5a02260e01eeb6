package tally.feeder.sink;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.NamedKey;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.runtime.settings.ValueParsers;
import tally.feeder.sink.live.OutputSetting;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;

/**
 * Everything that the sink is told.
 *
 * @param listed each listed feeder's name, or an empty one
 * @param archiveLimit bytes, or 0
 */
public record SinkSettings(
        Endpoint listen,
        boolean acceptsAny,
        Map<PublicKey, String> listed,
        List<OutputSetting> outputs,
        @Nullable Path archive,
        long archiveLimit,
        boolean pack,
        long quietLimitMillis,
        Path state) {
    public static final int MAX_KEYS = 1024;

    private static final int MAX_OUTPUTS = 256;

    /** An output as it is written: its feeder's name may be empty. */
    public record NamedPort(Endpoint endpoint, String name) {
        static Optional<NamedPort> parse(String text) {
            String[] words = text.replaceFirst("^(\\S*:) +(?=\\d)", "$1").split(" +", 2);
            return ValueParsers.isOff(text)
                    ? Optional.empty()
                    : Optional.of(new NamedPort(
                            Endpoint.parse(words[0]), words.length > 1 ? SettingsFile.unquoted(words[1]) : ""));
        }
    }

    public static SinkSettings read(Entries entries) throws BadSetting {
        entries.validate();
        boolean any = false;
        Map<PublicKey, String> listed = new LinkedHashMap<>();
        for (Entry entry : entries.every(SinkSetting.ACCEPT)) {
            NamedKey feeder = SinkSetting.ACCEPT.read(entry).orElse(null);
            any |= feeder == null;
            if (feeder != null) {
                list(entry, feeder, listed);
            }
        }
        if (!any && listed.isEmpty()) {
            throw new BadSetting(
                    "accept is not set, so the sink would admit nobody; give it each feeder's key, or any");
        }
        return new SinkSettings(
                entries.value(SinkSetting.LISTEN),
                any,
                Collections.unmodifiableMap(listed),
                outputs(entries, listed),
                entries.value(SinkSetting.ARCHIVE).orElse(null),
                entries.value(SinkSetting.ARCHIVE_LIMIT),
                entries.value(SinkSetting.PACK),
                entries.value(SinkSetting.QUIET_LIMIT),
                entries.value(SinkSetting.STATE));
    }

    public boolean admits(PublicKey key) {
        return acceptsAny || listed.containsKey(key);
    }

    /** Returns a feeder's name, which is empty if it has none. */
    public String nameOf(PublicKey key) {
        return listed.getOrDefault(key, "");
    }

    /** Returns these settings with what a reload can change, which is the accept list and the outputs. */
    public SinkSettings reloadedFrom(SinkSettings other) {
        return new SinkSettings(
                listen,
                other.acceptsAny,
                other.listed,
                other.outputs,
                archive,
                archiveLimit,
                pack,
                quietLimitMillis,
                state);
    }

    private static void list(Entry entry, NamedKey feeder, Map<PublicKey, String> listed) throws BadSetting {
        PublicKey key = feeder.key();
        String name = feeder.name().isEmpty() ? listed.getOrDefault(key, "") : feeder.name();
        if (!name.isEmpty() && !name.equals(listed.get(key)) && listed.containsValue(name)) {
            throw entry.refuse("another key is already called " + name + "; give each feeder a name of its own");
        }
        listed.put(key, name);
        if (listed.size() > MAX_KEYS) {
            throw entry.refuse("at most " + MAX_KEYS + " keys can be listed");
        }
    }

    private static List<OutputSetting> outputs(Entries entries, Map<PublicKey, String> listed) throws BadSetting {
        List<OutputSetting> outputs = new ArrayList<>();
        for (Setting<Optional<NamedPort>> setting : List.of(SinkSetting.BEAST_OUT, SinkSetting.UAT_OUT)) {
            for (Entry entry : entries.every(setting)) {
                NamedPort output = setting.read(entry).orElse(null);
                if (output == null) {
                    continue;
                }
                String name = output.name();
                PublicKey feeder = listed.keySet().stream()
                        .filter(key -> !name.isEmpty() && name.equals(listed.get(key)))
                        .findFirst()
                        .orElse(null);
                if (!name.isEmpty() && feeder == null) {
                    throw entry.refuse("no feeder is called " + name + "; name it with accept = KEY " + name);
                } else if (outputs.stream().anyMatch(other -> other.endpoint().equals(output.endpoint()))) {
                    throw entry.refuse("another output has this port; give each its own");
                } else if (outputs.size() == MAX_OUTPUTS) {
                    throw entry.refuse("at most " + MAX_OUTPUTS + " outputs can be set");
                }
                outputs.add(new OutputSetting(setting == SinkSetting.UAT_OUT, output.endpoint(), feeder));
            }
        }
        return List.copyOf(outputs);
    }
}
