package tally.feeder.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
        List<Output> outputs,
        @Nullable Path archive,
        long archiveLimit,
        boolean pack,
        long quietLimitMillis,
        Path state) {
    public static final int MAX_KEYS = 1024;

    private static final int MAX_OUTPUTS = 256;

    /** A port that serves one feeder, or without one all. */
    public record Output(
            boolean uat, Endpoint endpoint, @Nullable PublicKey feeder) {}

    /** An output as it is written: its feeder's name may be empty. */
    public record NamedPort(Endpoint endpoint, String name) {
        static Optional<NamedPort> parse(String text) {
            String[] words = text.replaceFirst("^(\\S*:) +(?=\\d)", "$1").split(" +", 2);
            return Values.isOff(text)
                    ? Optional.empty()
                    : Optional.of(new NamedPort(
                            Endpoint.parse(words[0]), words.length > 1 ? SettingsFile.unquoted(words[1]) : ""));
        }
    }

    public static SinkSettings read(Entries entries) throws BadSetting {
        entries.validate();
        boolean any = false;
        Map<PublicKey, String> listed = new LinkedHashMap<>();
        for (Entry entry : entries.every(Setting.ACCEPT)) {
            NamedKey feeder = Setting.ACCEPT.read(entry).orElse(null);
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
                entries.value(Setting.LISTEN),
                any,
                Collections.unmodifiableMap(listed),
                outputs(entries, listed),
                entries.value(Setting.ARCHIVE).orElse(null),
                entries.value(Setting.ARCHIVE_LIMIT),
                entries.value(Setting.PACK),
                entries.value(Setting.SINK_QUIET_LIMIT),
                entries.value(Setting.SINK_STATE));
    }

    public boolean admits(PublicKey key) {
        return acceptsAny || listed.containsKey(key);
    }

    /** Empty for a feeder that has none. */
    public String nameOf(PublicKey key) {
        return listed.getOrDefault(key, "");
    }

    /** These settings with what a reload can change: the accept list, and which feeder each output serves. */
    public SinkSettings withAcceptOf(SinkSettings other) {
        List<Output> rebound = outputs.stream()
                .map(output -> other.outputs.stream()
                        .filter(each -> each.uat == output.uat && each.endpoint.equals(output.endpoint))
                        .findFirst()
                        .orElse(output))
                .toList();
        return new SinkSettings(
                listen, other.acceptsAny, other.listed, rebound, archive, archiveLimit, pack, quietLimitMillis, state);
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

    private static List<Output> outputs(Entries entries, Map<PublicKey, String> listed) throws BadSetting {
        List<Output> outputs = new ArrayList<>();
        for (Setting<Optional<NamedPort>> setting : List.of(Setting.BEAST_OUT, Setting.UAT_OUT)) {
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
                outputs.add(new Output(setting == Setting.UAT_OUT, output.endpoint(), feeder));
            }
        }
        return List.copyOf(outputs);
    }
}
