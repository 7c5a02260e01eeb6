package tally.feeder.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The settings file: {@code name = value} lines, as people type them. */
public final class SettingsFile {
    private static final String OPENING_QUOTES = "\"'“‘„";
    private static final String CLOSING_QUOTES = "\"'”’“";

    /** Longer than any name. What stands before the '=' of a pasted secret key is longer still, and is not shown. */
    private static final int MAX_SHOWN_NAME_LENGTH = 24;

    private SettingsFile() {}

    public static Entries read(String name, String text, List<Setting> known) throws BadSetting {
        if (text.indexOf('\0') >= 0) {
            throw new BadSetting(name + ": this is not plain text; save it as UTF-8");
        }
        List<Entry> entries = new ArrayList<>();
        String[] lines = text.replace("\r\n", "\n").replace('\r', '\n').split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            String line = withoutComment(plainSpaces(lines[i]));
            if (!line.isEmpty()) {
                entries.add(entry(line, name + " line " + (i + 1), known));
            }
        }
        return Entries.of(entries);
    }

    /** The file that reads back as these entries, with every other setting as a comment. */
    public static String write(Entries entries, List<Setting> known) throws BadSetting {
        StringBuilder text = new StringBuilder(
                "# Settings of tally-feeder: see man tally-feeder. Restart the service after a change.\n");
        for (Setting setting : known) {
            text.append("\n# ").append(setting.help()).append('\n');
            for (Entry entry : entries.every(setting)) {
                String value = entry.value();
                if (value.chars().anyMatch(Character::isISOControl)
                        || !value.equals(unquoted(withoutComment(plainSpaces(value))))) {
                    throw entry.refuse("this cannot stand in a settings file; leave out quotes, '#' and line ends");
                }
                text.append(setting.label()).append(" = ").append(value).append('\n');
            }
            if (!entries.has(setting)) {
                text.append('#')
                        .append(setting.label())
                        .append(" = ")
                        .append(setting.valueName())
                        .append('\n');
            }
        }
        return text.toString();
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

    private static Entry entry(String line, String origin, List<Setting> known) throws BadSetting {
        int start = line.startsWith("export ") ? "export ".length() : line.startsWith("--") ? 2 : 0;
        int end = start;
        while (end < line.length() && "=: ".indexOf(line.charAt(end)) < 0) {
            end++;
        }
        String name = line.substring(start, end).toLowerCase(Locale.ROOT).replace('_', '-');
        String rest = line.substring(end).strip();
        List<String> names = new ArrayList<>();
        for (Setting setting : known) {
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

    /** In a path, '#' starts a comment only after a space, because udev allows it in device names. */
    private static String withoutComment(String line) {
        if (line.startsWith(";") || line.startsWith("//")) {
            return "";
        }
        int hash = line.indexOf('#');
        int slash = line.indexOf('/');
        if (slash >= 0 && slash < hash && (slash == 0 || "= \"'".indexOf(line.charAt(slash - 1)) >= 0)) {
            hash = line.indexOf(" #");
        }
        return (hash < 0 ? line : line.substring(0, hash)).strip();
    }

    static String unquoted(String value) {
        boolean quoted = value.length() >= 2
                && OPENING_QUOTES.indexOf(value.charAt(0)) >= 0
                && CLOSING_QUOTES.indexOf(value.charAt(value.length() - 1)) >= 0;
        return quoted ? value.substring(1, value.length() - 1).strip() : value;
    }
}
