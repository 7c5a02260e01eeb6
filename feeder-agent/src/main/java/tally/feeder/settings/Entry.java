package tally.feeder.settings;

import java.nio.file.Path;
import java.util.function.Function;

/**
 * One value as it was typed.
 *
 * @param origin the file and line, or where else it came from
 */
public record Entry(Setting<?> setting, String value, String origin) {
    <T> T read(Function<String, T> reader) throws BadSetting {
        try {
            return reader.apply(value);
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    public boolean isOff() {
        return Values.isOff(value);
    }

    public Path path() throws BadSetting {
        return read(Values::path);
    }

    /** A key is not repeated, in case a secret one was pasted by mistake. */
    public BadSetting refuse(String why) {
        String shown = value.length() > 40 || value.isEmpty() ? "" : " = " + value;
        return new BadSetting(origin + ": " + setting.label() + shown + ": " + why);
    }
}
