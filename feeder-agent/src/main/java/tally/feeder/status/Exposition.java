package tally.feeder.status;

import java.util.LinkedHashMap;
import java.util.Map;
import tally.feeder.problem.Format;

/** Samples in Prometheus's text format, gathered by family. */
final class Exposition {
    private final String prefix;
    private final String commonLabels;
    /** By family: its heading, and then its samples by their labels. */
    private final Map<String, Map<String, String>> families = new LinkedHashMap<>();

    Exposition(String prefix, String commonLabels) {
        this.prefix = prefix;
        this.commonLabels = commonLabels;
    }

    /** With a comma before it. */
    static String label(String name, String value) {
        return "," + name + "=\""
                + Format.printable(value).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    void add(String name, String help, String labels, boolean value) {
        add(name, help, labels, value ? 1 : 0);
    }

    /** Of two samples with the same labels only the first is kept, because a repeat would spoil the whole scrape. */
    void add(String name, String help, String labels, long value) {
        Map<String, String> lines = families.get(name);
        if (lines == null) {
            lines = new LinkedHashMap<>();
            lines.put(
                    "#",
                    "# HELP " + prefix + name + " " + help + "\n# TYPE " + prefix + name
                            + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
            families.put(name, lines);
        }
        String all = commonLabels + labels;
        lines.putIfAbsent(
                all, prefix + name + (all.isEmpty() ? "" : "{" + all.substring(1) + "}") + " " + value + "\n");
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        families.values().forEach(lines -> lines.values().forEach(text::append));
        return text.toString();
    }
}
