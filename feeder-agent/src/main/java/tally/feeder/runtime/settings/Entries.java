package tally.feeder.runtime.settings;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that the owner gave, before any of them is interpreted. */
public final class Entries {
    public static final Entries NONE = new Entries(List.of());

    private final List<Entry> all;

    private Entries(List<Entry> all) {
        this.all = List.copyOf(all);
    }

    /** Takes the entries from one place, in which a setting may stand only once unless it is repeatable. */
    public static Entries of(List<Entry> entries) throws BadSetting {
        List<Entry> seen = new ArrayList<>();
        for (Entry entry : entries) {
            Setting<?> setting = entry.setting();
            Entry earlier = setting.isRepeatable() ? null : firstOverlapping(seen, setting);
            if (earlier != null) {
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
            seen.add(entry);
        }
        return new Entries(entries);
    }

    /** Returns these entries, with those of {@code stronger} in place of any for the same setting. */
    public Entries overriddenBy(Entries stronger) {
        List<Entry> merged = new ArrayList<>(stronger.all);
        for (Entry entry : all) {
            if (firstOverlapping(stronger.all, entry.setting()) == null) {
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

    /** Returns what was given, or else the default. The setting must have one or the other. */
    public Entry get(Setting<?> setting) {
        return has(setting)
                ? every(setting).get(0)
                : new Entry(setting, requireNonNull(setting.fallback()), "the default");
    }

    /** Returns the value that was given, or else the default, as the setting reads it. */
    public <T> T value(Setting<T> setting) throws BadSetting {
        return setting.read(get(setting));
    }

    /** Throws for the first value that is wrong by itself. */
    public void validate() throws BadSetting {
        for (Entry entry : all) {
            entry.setting().read(entry);
        }
    }

    private static @Nullable Entry firstOverlapping(List<Entry> entries, Setting<?> setting) {
        for (Entry entry : entries) {
            if (entry.setting().overlaps(setting)) {
                return entry;
            }
        }
        return null;
    }
}
