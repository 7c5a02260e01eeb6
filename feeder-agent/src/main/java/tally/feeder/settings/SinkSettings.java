package tally.feeder.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Path state) {
    public static final int MAX_KEYS = 1024;
    private static final int MAX_NAME_LENGTH = 64;
    private static final int MAX_OUTPUTS = 256;

    /** A port that serves the feeder of this name, or with an empty name all. */
    public record Output(boolean uat, Endpoint endpoint, String feeder) {}

    public static SinkSettings read(Entries entries) throws BadSetting {
        boolean any = false;
        Map<PublicKey, String> listed = new LinkedHashMap<>();
        for (Entry entry : entries.every(Setting.ACCEPT)) {
            if (entry.value().equalsIgnoreCase("any")) {
                any = true;
            } else {
                list(entry, listed);
            }
        }
        if (!any && listed.isEmpty()) {
            throw new BadSetting(
                    "accept is not set, so the sink would admit nobody; give it each feeder's key, or any");
        }
        MetricsSetting.read(entries, null);
        Entry archive = entries.get(Setting.ARCHIVE);
        return new SinkSettings(
                entries.get(Setting.LISTEN).read(Endpoint::parse),
                any,
                Collections.unmodifiableMap(listed),
                outputs(entries, listed.values()),
                archive.isOff() ? null : archive.path(),
                entries.get(Setting.ARCHIVE_LIMIT).isOff()
                        ? 0
                        : entries.get(Setting.ARCHIVE_LIMIT).read(Numbers::bytes),
                entries.get(Setting.SINK_STATE).path());
    }

    public boolean admits(PublicKey key) {
        return acceptsAny || listed.containsKey(key);
    }

    /** Empty for a feeder that has none. */
    public String nameOf(PublicKey key) {
        return listed.getOrDefault(key, "");
    }

    /** These settings with the accept list of others, which is all that a reload can change. */
    public SinkSettings withAcceptOf(SinkSettings other) {
        return new SinkSettings(listen, other.acceptsAny, other.listed, outputs, archive, archiveLimit, state);
    }

    private static void list(Entry entry, Map<PublicKey, String> listed) throws BadSetting {
        String[] words = entry.value().split(" +", 2);
        PublicKey key = entry.read(text -> PublicKey.parse(words[0]));
        String name = words.length > 1 ? SettingsFile.unquoted(words[1]) : listed.getOrDefault(key, "");
        if (name.length() > MAX_NAME_LENGTH) {
            throw entry.refuse("a name has at most " + MAX_NAME_LENGTH + " characters");
        } else if (name.length() == words[0].length() && name.endsWith("=")) {
            throw entry.refuse("give each key an accept line of its own");
        } else if (!name.isEmpty() && !name.equals(listed.get(key)) && listed.containsValue(name)) {
            throw entry.refuse("another key is already called " + name + "; give each feeder a name of its own");
        }
        listed.put(key, name);
        if (listed.size() > MAX_KEYS) {
            throw entry.refuse("at most " + MAX_KEYS + " keys can be listed");
        }
    }

    private static List<Output> outputs(Entries entries, Collection<String> names) throws BadSetting {
        List<Output> outputs = new ArrayList<>();
        for (Setting setting : List.of(Setting.BEAST_OUT, Setting.UAT_OUT)) {
            for (Entry entry : entries.every(setting)) {
                if (entry.isOff()) {
                    continue;
                }
                String[] words =
                        entry.value().replaceFirst("^(\\S*:) +(?=\\d)", "$1").split(" +", 2);
                Endpoint endpoint = entry.read(text -> Endpoint.parse(words[0]));
                String name = words.length > 1 ? SettingsFile.unquoted(words[1]) : "";
                if (!name.isEmpty() && !names.contains(name)) {
                    throw entry.refuse("no feeder is called " + name + "; name it with accept = KEY " + name);
                } else if (outputs.stream().anyMatch(other -> other.endpoint().equals(endpoint))) {
                    throw entry.refuse("another output has this port; give each its own");
                } else if (outputs.size() == MAX_OUTPUTS) {
                    throw entry.refuse("at most " + MAX_OUTPUTS + " outputs can be set");
                }
                outputs.add(new Output(setting == Setting.UAT_OUT, endpoint, name));
            }
        }
        return List.copyOf(outputs);
    }
}
