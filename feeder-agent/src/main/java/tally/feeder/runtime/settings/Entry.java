package tally.feeder.runtime.settings;

import java.nio.file.Path;
import java.util.function.Function;

/**
 * One value as it was typed.
 *
 * @param origin the file and line, or where else it came from
 */
public record Entry(Setting<?> setting, String value, String origin) {
    public <T> T read(Function<String, T> reader) throws BadSetting {
        try {
            return reader.apply(value);
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    public boolean isOff() {
        return ValueParsers.isOff(value);
    }

    public Path path() throws BadSetting {
        return read(ValueParsers::path);
    }

    /**
     * Returns the error for this entry. A value as long as a key is not shown, in case a secret key was pasted by
     * mistake.
     */
    public BadSetting refuse(String why) {
        String shown = value.length() > 40 || value.isEmpty() ? "" : " = " + value;
        return new BadSetting(origin + ": " + setting.label() + shown + ": " + why);
    }
}
