package tally.feeder.runtime.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Settings as variables: {@code TALLY_QUIET_LIMIT} is {@code quiet-limit}. */
public final class Environment {
    public static final String KEY = "TALLY_KEY";
    public static final String KEY_FILE = "TALLY_KEY_FILE";

    private static final String PREFIX = "TALLY_";
    private static final List<String> OTHERS = List.of(KEY, KEY_FILE, "TALLY_FEEDER_JAVA_OPTIONS");

    private final Map<String, String> variables;

    public Environment(Map<String, String> variables) {
        this.variables = variables;
    }

    /** Returns null if the variable is unset or empty. Compose passes an unset variable as an empty one. */
    public @Nullable String value(String name) {
        String value = SettingsFile.unquoted(SettingsFile.plainSpaces(variables.getOrDefault(name, "")));
        return value.isEmpty() ? null : value;
    }

    public Entries entries(List<Setting<?>> known) throws BadSetting {
        List<Entry> entries = new ArrayList<>();
        for (Setting<?> setting : known) {
            String value = value(nameOf(setting));
            for (String part : value == null
                    ? new String[0]
                    : setting.isRepeatable() ? value.replace('\n', ';').split(";", -1) : new String[] {value}) {
                if (!part.isBlank()) {
                    entries.add(new Entry(setting, part.strip(), nameOf(setting)));
                }
            }
        }
        return Entries.of(entries);
    }

    /** Returns the names of variables that begin like a setting's, but belong to no setting. */
    public Set<String> unknown(List<Setting<?>> known) {
        Set<String> names = new TreeSet<>(variables.keySet());
        names.removeIf(name -> !name.startsWith(PREFIX) || OTHERS.contains(name) || value(name) == null);
        known.forEach(setting -> names.remove(nameOf(setting)));
        return names;
    }

    private static String nameOf(Setting<?> setting) {
        return PREFIX + setting.label().toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
