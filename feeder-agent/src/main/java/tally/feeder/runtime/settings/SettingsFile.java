package tally.feeder.runtime.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings file: {@code name = value} lines, as people type them. */
public final class SettingsFile {
    private static final String OPENING_QUOTES = "\"'“‘„";
    private static final String CLOSING_QUOTES = "\"'”’“";

    /**
     * This is longer than any setting's name. A pasted secret key looks like a longer name, and is therefore not
     * shown.
     */
    private static final int MAX_SHOWN_NAME_LENGTH = 24;

    private SettingsFile() {}

    public static Entries read(String name, String text, List<Setting<?>> known) throws BadSetting {
        if (text.indexOf('\0') >= 0) {
            throw new BadSetting(name + ": this is not plain text; save it as UTF-8");
        }
        List<Entry> entries = new ArrayList<>();
        List<String> lines = lines(text);
        for (int i = 0; i < lines.size(); i++) {
            Entry entry = readLine(lines.get(i), name + " line " + (i + 1), known);
            if (entry != null) {
                entries.add(entry);
            }
        }
        return Entries.of(entries);
    }

    /** Returns a file in which every setting stands as a comment. */
    public static String template(List<Setting<?>> known) {
        StringBuilder text = new StringBuilder(
                "# Settings of tally-feeder: see man tally-feeder. Restart the service after a change.\n");
        for (Setting<?> setting : known) {
            text.append("\n# ")
                    .append(setting.help())
                    .append("\n#")
                    .append(setting.label())
                    .append(" = ")
                    .append(setting.valueName())
                    .append('\n');
        }
        return text.toString();
    }

    /** Splits the text into lines, each with its own line end. */
    static List<String> lines(String text) {
        List<String> lines = new ArrayList<>();
        for (int start = 0, at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '\n' || (next == '\r' && !text.startsWith("\n", at + 1)) || at == text.length() - 1) {
                lines.add(text.substring(start, at + 1));
                start = at + 1;
            }
        }
        return lines;
    }

    /** Returns null for a line that is empty or a comment. */
    static @Nullable Entry readLine(String raw, String origin, List<Setting<?>> known) throws BadSetting {
        String plain = plainSpaces(raw);
        String line = plain.substring(0, commentAt(plain)).strip();
        return line.isEmpty() ? null : entry(line, origin, known);
    }

    /** Web pages and word processors leave unbreakable and invisible spaces in what is copied from them. */
    public static String plainSpaces(String text) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (Character.getType(next) != Character.FORMAT) {
                plain.append(next == '\t' || Character.isSpaceChar(next) ? ' ' : next);
            }
        }
        return plain.toString().strip();
    }

    private static Entry entry(String line, String origin, List<Setting<?>> known) throws BadSetting {
        int start = line.startsWith("export ") ? "export ".length() : line.startsWith("--") ? 2 : 0;
        int end = start;
        while (end < line.length() && "=: ".indexOf(line.charAt(end)) < 0) {
            end++;
        }
        String name = line.substring(start, end).toLowerCase(Locale.ROOT).replace('_', '-');
        String rest = line.substring(end).strip();
        List<String> names = new ArrayList<>();
        for (Setting<?> setting : known) {
            names.add(setting.label());
            if (setting.label().equals(name)) {
                if (!rest.startsWith("=")) {
                    throw new BadSetting(origin + ": " + name + ": write " + name + " = " + setting.valueName());
                }
                return new Entry(setting, unquoted(rest.substring(1).strip()), origin);
            }
        }
        String shown = name.isEmpty() || name.length() > MAX_SHOWN_NAME_LENGTH ? "this" : name;
        throw new BadSetting(origin + ": " + shown + " is not a setting; start a comment with #, or use one of "
                + String.join(", ", names));
    }

    /**
     * Returns where the comment starts, or the line's length. In a path a comment starts only after a space, because
     * udev allows '#' in device names.
     */
    static int commentAt(String line) {
        if (line.startsWith("//")) {
            return 0;
        }
        int equals = line.indexOf('=');
        String value = line.substring(equals + 1).stripLeading();
        boolean inPath = equals >= 0 && (value.startsWith("/") || value.startsWith("\"/") || value.startsWith("'/"));
        for (int at = 0; at < line.length(); at++) {
            // A key may begin with a slash too, and ends in '='.
            if ("#;".indexOf(line.charAt(at)) >= 0
                    && (!inPath || at < equals || " \t\"'=".indexOf(line.charAt(at - 1)) >= 0)) {
                return at;
            }
        }
        return line.length();
    }

    public static String unquoted(String value) {
        boolean quoted = value.length() >= 2
                && OPENING_QUOTES.indexOf(value.charAt(0)) >= 0
                && CLOSING_QUOTES.indexOf(value.charAt(value.length() - 1)) >= 0;
        return quoted ? value.substring(1, value.length() - 1).strip() : value;
    }
}
