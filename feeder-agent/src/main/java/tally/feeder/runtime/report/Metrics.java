package tally.feeder.runtime.report;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.wire.PublicKey;

/**
 * Writes a status in Prometheus's text format. A service writes nearly the same lines every few seconds, which is too
 * seldom for this code to be compiled. So each line is kept, and made again only if it has changed.
 */
public final class Metrics {
    public static final Object[] NO_LABELS = {};
    private final String prefix;
    private final Object[] commonLabels;

    /**
     * The samples, in the order in which they were added. Those from {@link #added} on are left over from the last
     * text.
     */
    private final List<Sample> samples = new ArrayList<>();

    private int added;

    /** The samples in the order of the text, or null if they are not the same ones as last time. */
    private @Nullable List<Sample> arranged;

    private static final class Sample {
        final String name;
        final String help;
        final Object[] labels;

        /**
         * All of the line that stands before the value. For the first sample of a family, that includes the heading.
         */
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

    /** {@code instance} names a further antenna, whose series must differ from the first antenna's. */
    public Metrics(boolean sink, @Nullable String instance) {
        prefix = sink ? "tally_sink_" : "tally_feeder_";
        commonLabels = instance == null ? NO_LABELS : labels("antenna", instance);
    }

    public String of(ServiceStatus status, long wallMillis) {
        add("feeding", "1 while all is well, as status exits 0.", NO_LABELS, status.isFeeding());
        add("report_timestamp_seconds", "When this was written.", NO_LABELS, wallMillis / SECOND);
        status.addTo(this);
        return takeText();
    }

    /** Adds what the feeder and the sink both report. */
    public void service(String software, PublicKey key, long uptimeSeconds, @Nullable Problem problem) {
        add("info", "The release and the public key.", labels("software", software, "key", key), 1);
        add("uptime_seconds", "Since the start.", NO_LABELS, uptimeSeconds);
        problem("general", problem);
    }

    public void problem(String subject, @Nullable Problem problem) {
        if (problem != null) {
            add(
                    "problem",
                    "1 for each present problem.",
                    labels("subject", subject, "problem", problem.kind().label()),
                    1);
        }
    }

    /** Takes each label's name, followed by its value. */
    public static Object[] labels(Object... pairs) {
        return pairs;
    }

    public void add(String name, String help, Object[] labels, boolean value) {
        add(name, help, labels, value ? 1 : 0);
    }

    public void add(String name, String help, Object[] labels, long value) {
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

    /** Returns the text of all that was added since the last call. */
    private String takeText() {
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

    /**
     * Groups the samples by family. If two have the same labels only the first is kept, because a repeat would spoil
     * the whole scrape.
     */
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

    /** Returns the labels as text, with a comma before each. */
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
