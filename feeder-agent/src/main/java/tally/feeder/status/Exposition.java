package tally.feeder.status;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;

/**
 * Samples in Prometheus's text format, gathered by family. A service writes nearly the same ones every few seconds, too
 * seldom to be compiled, so each line is kept and made again only if it has changed.
 */
final class Exposition {
    private final String prefix;
    private final Object[] commonLabels;

    /** In the order of adding. Those from {@link #added} on are left from the last text. */
    private final List<Sample> samples = new ArrayList<>();

    private int added;

    /** In the order of the text, or null if other samples were added than the last time. */
    private @Nullable List<Sample> arranged;

    private static final class Sample {
        final String name;
        final String help;
        final Object[] labels;

        /** All before its value. The first of a family has the heading too. */
        String start = "";

        long value;

        @Nullable
        String line;

        Sample(String name, String help, Object[] labels) {
            this.name = name;
            this.help = help;
            this.labels = labels;
        }
    }

    Exposition(String prefix, Object[] commonLabels) {
        this.prefix = prefix;
        this.commonLabels = commonLabels;
    }

    /** Names and values by turns. */
    static Object[] labels(Object... pairs) {
        return pairs;
    }

    void add(String name, String help, Object[] labels, boolean value) {
        add(name, help, labels, value ? 1 : 0);
    }

    void add(String name, String help, Object[] labels, long value) {
        Sample sample = added < samples.size() ? samples.get(added) : null;
        if (sample == null || !sample.name.equals(name) || !Arrays.equals(sample.labels, labels)) {
            forgetTheRest();
            sample = new Sample(name, help, labels);
            samples.add(sample);
        }
        added++;
        if (sample.value != value) {
            sample.value = value;
            sample.line = null;
        }
    }

    /** Of what was added since the last call. */
    String takeText() {
        if (added < samples.size()) {
            forgetTheRest();
        }
        added = 0;
        List<Sample> inOrder = arranged != null ? arranged : arrange();
        arranged = inOrder;
        String[] lines = new String[inOrder.size()];
        for (int i = 0; i < lines.length; i++) {
            Sample sample = inOrder.get(i);
            if (sample.line == null) {
                sample.line = sample.start.concat(Long.toString(sample.value)).concat("\n");
            }
            lines[i] = sample.line;
        }
        return String.join("", lines);
    }

    private void forgetTheRest() {
        while (samples.size() > added) {
            samples.remove(samples.size() - 1);
        }
        arranged = null;
    }

    /** Of two samples with the same labels only the first is kept, because a repeat would spoil the whole scrape. */
    private List<Sample> arrange() {
        Map<String, Map<String, Sample>> families = new LinkedHashMap<>();
        for (Sample sample : samples) {
            Map<String, Sample> family = families.computeIfAbsent(sample.name, name -> new LinkedHashMap<>());
            String labels = spell(commonLabels) + spell(sample.labels);
            sample.start = (family.isEmpty() ? heading(sample) : "")
                    + prefix
                    + sample.name
                    + (labels.isEmpty() ? " " : "{" + labels.substring(1) + "} ");
            sample.line = null;
            family.putIfAbsent(labels, sample);
        }
        List<Sample> inOrder = new ArrayList<>();
        for (Map<String, Sample> family : families.values()) {
            inOrder.addAll(family.values());
        }
        return inOrder;
    }

    private String heading(Sample sample) {
        String name = prefix + sample.name;
        return "# HELP " + name + " " + sample.help + "\n# TYPE " + name
                + (name.endsWith("_total") ? " counter\n" : " gauge\n");
    }

    /** With a comma before each. */
    private static String spell(Object[] labels) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < labels.length; i += 2) {
            String value = labels[i + 1] instanceof Enum<?> constant ? Format.key(constant) : labels[i + 1].toString();
            text.append(',')
                    .append(labels[i])
                    .append("=\"")
                    .append(Format.printable(value).replace("\\", "\\\\").replace("\"", "\\\""))
                    .append('"');
        }
        return text.toString();
    }
}
