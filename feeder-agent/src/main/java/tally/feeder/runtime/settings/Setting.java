package tally.feeder.runtime.settings;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The definition of one setting: its name, its default, its help text and how its value is read.
 *
 * @param <T> what its text is read as
 */
public final class Setting<T> {
    /** The feeder and the sink both have this setting. */
    public static final Setting<Optional<Path>> METRICS = of(
                    "metrics",
                    "FILE|off",
                    null,
                    "A .prom file for node_exporter. Default: metrics.prom in the service's folder under /run, and otherwise off.",
                    ValueParsers::metricsFile)
            .asPath();

    private final String label;
    private final String valueName;
    private final @Nullable String fallback;
    private final String help;
    private final Function<String, T> parser;
    private boolean path;
    private @Nullable BiPredicate<String, String> nameSameThing;
    private String excludedLabel = "";

    private Setting(
            String label, String valueName, @Nullable String fallback, String help, Function<String, T> parser) {
        this.label = label;
        this.valueName = valueName;
        this.fallback = fallback;
        this.help = help;
        this.parser = parser;
    }

    /** The parser refuses a value with an {@link IllegalArgumentException} that says what to write instead. */
    public static <T> Setting<T> of(
            String label, String valueName, @Nullable String fallback, String help, Function<String, T> parser) {
        return new Setting<>(label, valueName, fallback, help, parser);
    }

    /** Marks the value as a path, which {@code setup} makes absolute before it saves it. */
    public Setting<T> asPath() {
        path = true;
        return this;
    }

    /** Lets the setting stand several times. A new value replaces an old one only if the two name the same thing. */
    public Setting<T> repeatable(BiPredicate<String, String> sameThing) {
        nameSameThing = sameThing;
        return this;
    }

    /** Names a setting that says the same in another way, so that only one of the two may be given. */
    public Setting<T> excluding(String otherLabel) {
        excludedLabel = otherLabel;
        return this;
    }

    /** Returns the name in a file, which also follows the dashes of the flag. */
    public String label() {
        return label;
    }

    public String valueName() {
        return valueName;
    }

    public @Nullable String fallback() {
        return fallback;
    }

    public String help() {
        return fallback == null ? help : help + " Default: " + fallback + ".";
    }

    public T read(Entry entry) throws BadSetting {
        return entry.read(parser);
    }

    public boolean isPath() {
        return path;
    }

    /** Returns whether the newer value takes the older one's place, and does not stand beside it. */
    public boolean replaces(String newer, String older) {
        return nameSameThing == null || nameSameThing.test(newer, older);
    }

    boolean isRepeatable() {
        return nameSameThing != null;
    }

    /** Returns whether the other setting is this one, or says the same in another way. */
    boolean overlaps(Setting<?> other) {
        return other == this || other.label.equals(excludedLabel);
    }
}
