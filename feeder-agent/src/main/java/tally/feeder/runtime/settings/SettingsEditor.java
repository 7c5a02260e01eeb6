package tally.feeder.runtime.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes the values in a settings file, and leaves every other byte as it is, whatever its encoding. */
public final class SettingsEditor {
    /** The file's lines, with one character for each byte. */
    private final List<String> lines;

    private final String lineEnd;
    private final List<Setting<?>> known;
    private final List<String> changes = new ArrayList<>();

    public SettingsEditor(byte[] file, List<Setting<?>> known) {
        String text = new String(file, ISO_8859_1);
        lines = SettingsFile.lines(text);
        lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        this.known = known;
    }

    /** Turns every line into a comment, for a file that cannot be understood. */
    public void commentOutAll() {
        lines.replaceAll(line -> line.isBlank() || line.startsWith("#") ? line : "#" + line.replace("\0", ""));
    }

    /** Deletes the line of this value of a repeatable setting. Unlike {@link #apply}, this leaves no comment. */
    public void delete(Entry removed) throws BadSetting {
        for (int i = lines.size() - 1; i >= 0; i--) {
            Entry old = read(lines.get(i));
            if (old != null && old.setting() == removed.setting() && old.value().equals(removed.value())) {
                lines.remove(i);
                changes.add("removed " + old.setting().label() + " = " + old.value());
            }
        }
    }

    /** Makes the file read as these entries. What is no longer set stays as a comment. */
    public void apply(Entries wanted) throws BadSetting {
        for (Setting<?> setting : known) {
            List<Entry> unwritten = wanted.every(setting);
            int last = -1;
            for (int i = 0; i < lines.size(); i++) {
                Entry old = read(lines.get(i));
                if (old != null && old.setting() == setting) {
                    update(i, old, unwritten);
                    last = i;
                } else if (last < 0 && lines.get(i).startsWith("#" + setting.label() + " = ")) {
                    last = i;
                }
            }
            for (Entry entry : unwritten) {
                last = last < 0 ? lines.size() : last + 1;
                insert(last, entry);
            }
        }
    }

    public byte[] bytes() {
        return String.join("", lines).getBytes(ISO_8859_1);
    }

    /** Returns one line for each change that was made. */
    public List<String> changes() {
        return changes;
    }

    private void update(int index, Entry old, List<Entry> unwritten) throws BadSetting {
        Entry successor = unwritten.stream()
                .filter(entry -> entry.value().equals(old.value()))
                .findFirst()
                .or(() -> unwritten.stream()
                        .filter(entry -> old.setting().replaces(entry.value(), old.value()))
                        .findFirst())
                .orElse(null);
        unwritten.remove(successor);
        String line = lines.get(index);
        if (successor == null) {
            lines.set(index, "#" + line);
            changes.add("removed " + old.setting().label() + " = " + old.value());
        } else if (!successor.value().equals(old.value())) {
            int end = line.substring(0, SettingsFile.commentAt(line))
                    .stripTrailing()
                    .length();
            int start = line.indexOf('=') + (line.startsWith(" ", line.indexOf('=') + 1) ? 2 : 1);
            String rest = line.substring(Math.max(start, end));
            lines.set(
                    index,
                    checked(
                            line.substring(0, start)
                                    + encoded(successor)
                                    + (rest.startsWith("#") || rest.startsWith(";") ? " " : "")
                                    + rest,
                            successor));
            changes.add("changed " + old.setting().label() + " from " + old.value() + " to " + successor.value());
        }
    }

    private void insert(int index, Entry entry) throws BadSetting {
        if (index > 0
                && !lines.get(index - 1).endsWith("\n")
                && !lines.get(index - 1).endsWith("\r")) {
            lines.set(index - 1, lines.get(index - 1) + lineEnd);
        }
        lines.add(index, checked(entry.setting().label() + " = " + encoded(entry) + lineEnd, entry));
        changes.add("added " + entry.setting().label() + " = " + entry.value());
    }

    private String checked(String line, Entry entry) throws BadSetting {
        Entry back = read(line);
        if (entry.value().chars().anyMatch(Character::isISOControl)
                || back == null
                || !back.value().equals(entry.value())) {
            throw entry.refuse("this cannot stand in a settings file; leave out quotes, '#', ';' and line ends");
        }
        return line;
    }

    private @Nullable Entry read(String line) throws BadSetting {
        return SettingsFile.readLine(new String(line.getBytes(ISO_8859_1), UTF_8), "the settings file", known);
    }

    private static String encoded(Entry entry) {
        return new String(entry.value().getBytes(UTF_8), ISO_8859_1);
    }
}
