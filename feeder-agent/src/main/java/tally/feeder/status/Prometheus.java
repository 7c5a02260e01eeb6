package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;

import java.util.LinkedHashMap;
import java.util.Map;
import org.json.JSONObject;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Format;

/** A report in Prometheus's text format. It is made from the JSON, so the file and {@code status} always agree. */
public final class Prometheus {
    private static final Map<String, String> LEFT_OUT_LABELS = new LinkedHashMap<>();

    static {
        for (LeftOut why : LeftOut.values()) {
            if (why != LeftOut.STRAY_BYTES) {
                LEFT_OUT_LABELS.put(Format.key(why), label("reason", Format.key(why)));
            }
        }
    }

    private final String prefix;
    private final String commonLabels;
    /** By family: its heading, and then its samples by their labels. */
    private final Map<String, Map<String, String>> families = new LinkedHashMap<>();

    private Prometheus(boolean sink, @Nullable String instance) {
        prefix = sink ? "tally_sink_" : "tally_feeder_";
        commonLabels = instance == null ? "" : label("antenna", instance);
    }

    /** {@code instance} names a further antenna, whose series must differ from the first one's. */
    public static String of(JSONObject report, boolean sink, @Nullable String instance, long wallMillis) {
        Prometheus metrics = new Prometheus(sink || report.has("feeders"), instance);
        metrics.add("feeding", "1 while all is well, as status exits 0.", "", is(report, ReportJson.FEEDING));
        metrics.add("report_timestamp_seconds", "When this was written.", "", wallMillis / SECOND);
        if (report.has("key")) {
            metrics.add(
                    "info",
                    "The release and the public key.",
                    label("software", report.getString("software")) + label("key", report.getString("key")),
                    1);
            metrics.add("uptime_seconds", "Since the start.", "", report.get("uptime_s"));
            metrics.problem("general", report);
            if (report.has("feeders")) {
                metrics.sink(report);
            } else {
                metrics.feeder(report);
            }
        }
        StringBuilder text = new StringBuilder();
        metrics.families.values().forEach(lines -> lines.values().forEach(text::append));
        return text.toString();
    }

    private void feeder(JSONObject report) {
        add("sealed_batches_total", "Batches signed.", "", report.get("sealed_batches"));
        add("ceiling_dropped_receptions_total", "Dropped for the ceiling.", "", report.get("ceiling_dropped"));
        add("line_dropped_receptions_total", "Dropped for a narrow line.", "", report.optLong("line_dropped"));
        JSONObject budget = report.optJSONObject("budget");
        if (budget != null) {
            add("budget_bytes", "The budget for a month.", "", budget.get("bytes_per_month"));
            add("budget_charged_bytes_total", "What crossed the line, with TCP/IP.", "", budget.get("charged_bytes"));
            add("budget_dropped_receptions_total", "Dropped for the budget.", "", budget.get("dropped"));
        }
        Page.objects(report, "sources").forEach(this::source);
        Page.objects(report, "relays").forEach(this::relay);
    }

    private void source(JSONObject source) {
        String labels = label("source", source.getString("name"));
        add("source_up", "1 while the source works.", labels, is(source, "receiving") + is(source, "quiet"));
        add("source_receptions_total", "This antenna's own receptions.", labels, source.get("receptions"));
        JSONObject leftOut = source.getJSONObject("left_out");
        LEFT_OUT_LABELS.forEach((reason, label) -> add(
                "source_left_out_total",
                "Frames and lines that were not published.",
                labels + label,
                leftOut.optLong(reason)));
        add(
                "source_stray_bytes_total",
                "Bytes that belong to no frame.",
                labels,
                leftOut.optLong(Format.key(LeftOut.STRAY_BYTES)));
        problem(source.getString("name"), source);
    }

    private void relay(JSONObject relay) {
        String labels = label("relay", relay.getString("address"));
        add("relay_feeding", "1 while the relay keeps up.", labels, is(relay, ReportJson.FEEDING));
        add("relay_sent_bytes_total", "Bytes that it acknowledged.", labels, relay.get("sent_bytes"));
        add("relay_sent_receptions_total", "Receptions that it acknowledged.", labels, relay.get("sent_receptions"));
        add(
                "relay_missed_receptions_total",
                "Receptions that it will never get.",
                labels,
                relay.get("missed_receptions"));
        add(
                "relay_waiting_receptions",
                "Receptions in the backlog or on the way.",
                labels,
                relay.get("waiting_receptions"));
        problem("relay " + relay.getString("address"), relay);
    }

    private void sink(JSONObject report) {
        for (JSONObject feeder : Page.objects(report, "feeders")) {
            String labels = label("feeder", feeder.optString("name", feeder.getString("key")));
            add("feeder_connected", "1 unless the feeder is away.", labels, 1 - is(feeder, "away"));
            add("feeder_receptions_total", "Receptions verified.", labels, feeder.get("receptions"));
            add(
                    "feeder_dropped_receptions_total",
                    "Dropped by the feeder, by its signed count.",
                    labels,
                    feeder.get("dropped"));
            add(
                    "feeder_missing_batches_total",
                    "Batches that were sealed and never came.",
                    labels,
                    feeder.get("missing_batches"));
            add(
                    "feeder_cloned",
                    "1 while two machines feed under its key.",
                    labels,
                    feeder.getBoolean("cloned") ? 1 : 0);
            add("feeder_old_key", "1 while it dials the sink's old key.", labels, feeder.getBoolean("old_key") ? 1 : 0);
        }
        for (JSONObject output : Page.objects(report, "outputs")) {
            String labels = label("output", output.getString("address"));
            add("output_readers", "Decoders that read the output.", labels, output.get("readers"));
            add(
                    "output_unread_receptions_total",
                    "Receptions that had no reader.",
                    labels,
                    output.get("unread_receptions"));
        }
        JSONObject archive = report.optJSONObject("archive");
        if (archive != null) {
            add("archive_written_bytes_total", "Bytes archived.", "", archive.get("bytes"));
            add("archive_lost_batches_total", "Batches verified and not archived.", "", archive.get("lost_batches"));
            problem("archive", archive);
        }
    }

    private void problem(String subject, JSONObject of) {
        if (!of.isNull("problem_label")) {
            add(
                    "problem",
                    "1 for each present problem.",
                    label("subject", subject) + label("problem", of.getString("problem_label")),
                    1);
        }
    }

    /** Of two samples with the same labels only the first is kept, because a repeat would spoil the whole scrape. */
    private void add(String name, String help, String labels, Object value) {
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

    /** With a comma before it. */
    private static String label(String name, String value) {
        return "," + name + "=\""
                + Format.printable(value).replace("\\", "\\\\").replace("\"", "\\\"") + "\"";
    }

    private static int is(JSONObject of, String state) {
        return of.getString("state").equals(state) ? 1 : 0;
    }
}
