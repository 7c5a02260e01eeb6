package tally.feeder.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The values that the owner gave, before any of them is interpreted. */
public final class Entries {
    public static final Entries NONE = new Entries(List.of());

    private final List<Entry> all;

    private Entries(List<Entry> all) {
        this.all = List.copyOf(all);
    }

    /** From one place, in which a setting may stand only once. */
    public static Entries of(List<Entry> entries) throws BadSetting {
        Map<Setting<?>, Entry> seen = new HashMap<>();
        for (Entry entry : entries) {
            Setting<?> setting = entry.setting();
            Entry earlier = seen.getOrDefault(setting, seen.get(setting.alternative()));
            if (earlier != null && !setting.isRepeatable()) {
                throw entry.refuse(earlier.setting().label() + " is already set (" + earlier.origin()
                        + "); remove one of the two");
            }
            if (entry.value().indexOf('\uFFFD') >= 0) {
                throw entry.refuse(
                        "this is not UTF-8 text; save it as UTF-8, or leave out signs such as the one for degrees");
            }
            if (entry.value().isEmpty()) {
                throw entry.refuse("the value is missing; give one, or remove the setting");
            }
            seen.put(setting, entry);
        }
        return new Entries(entries);
    }

    /** These, except for each setting that {@code stronger} has. */
    public Entries overriddenBy(Entries stronger) {
        List<Entry> merged = new ArrayList<>(stronger.all);
        for (Entry entry : all) {
            if (!stronger.has(entry.setting()) && !stronger.has(entry.setting().alternative())) {
                merged.add(entry);
            }
        }
        return new Entries(merged);
    }

    public List<Entry> all() {
        return all;
    }

    public Entries without(Set<Setting<?>> settings) {
        List<Entry> rest = new ArrayList<>(all);
        rest.removeIf(entry -> settings.contains(entry.setting()));
        return new Entries(rest);
    }

    public boolean has(Setting<?> setting) {
        return !every(setting).isEmpty();
    }

    public List<Entry> every(Setting<?> setting) {
        List<Entry> found = new ArrayList<>();
        for (Entry entry : all) {
            if (entry.setting() == setting) {
                found.add(entry);
            }
        }
        return found;
    }

    /** What was given, or else the default. Only for a setting that has one or the other. */
    public Entry get(Setting<?> setting) {
        return has(setting)
                ? every(setting).get(0)
                : new Entry(setting, requireNonNull(setting.fallback()), "the default");
    }

    /** The same, as the setting reads it. */
    public <T> T value(Setting<T> setting) throws BadSetting {
        return setting.read(get(setting));
    }

    /** Throws for the first value that is wrong by itself. */
    void validate() throws BadSetting {
        for (Entry entry : all) {
            entry.setting().read(entry);
        }
    }
}
