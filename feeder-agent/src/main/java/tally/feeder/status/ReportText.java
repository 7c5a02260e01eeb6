package tally.feeder.status;

import java.util.StringJoiner;
import org.json.JSONObject;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Format;
import tally.feeder.relay.RelayReport;
import tally.feeder.source.SourceReport;

/** The status report for a person. It is made from the JSON, so it can show nothing that a script cannot read. */
public final class ReportText {
    private ReportText() {}

    public static String of(JSONObject report) {
        Page page = new Page();
        page.plain(report.getString("summary"));
        if (report.has("key")) {
            page.plain("");
            page.line("key", report.getString("key"));
            page.line(
                    "running",
                    Page.seconds(report, "uptime_s") + ", " + report.getString("software")
                            + (report.has("clock") ? ", clock " + report.getString("clock") : ""));
            if (report.has("feeders")) {
                SinkText.write(report, page);
            } else {
                feeder(report, page);
            }
        }
        return page.toString();
    }

    private static void feeder(JSONObject report, Page page) {
        page.line(
                "place", report.isNull("place") ? "none is sent" : PlaceFormat.describe(report.getJSONObject("place")));
        page.line(
                "limits",
                "ceiling " + Page.count(report, "ceiling") + " bytes a second, budget "
                        + (report.isNull("budget")
                                ? "off"
                                : Format.bytes(report.getJSONObject("budget").getLong("bytes_per_month")))
                        + ", quiet-limit "
                        + (report.isNull("quiet_limit_s") ? "off" : Page.seconds(report, "quiet_limit_s")));
        Page.objects(report, "sources").forEach(source -> source(source, page));
        if (report.getLong("ceiling_dropped") > 0) {
            page.line("ceiling", Page.count(report, "ceiling_dropped") + " receptions dropped");
        }
        if (report.optLong("line_dropped") > 0) {
            page.line("line", Page.count(report, "line_dropped") + " receptions dropped");
        }
        page.problem(report);
        JSONObject budget = report.optJSONObject("budget");
        if (budget != null) {
            page.line(
                    "budget",
                    Math.round(1000 * budget.getDouble("kept_share")) / 10.0 + "% of receptions kept; about "
                            + Format.bytes(budget.getLong("projected_bytes")) + " in 31 days, with TCP/IP");
        }
        Page.objects(report, "relays").forEach(relay -> relay(relay, page));
        page.line(
                "upload",
                Format.bytes(report.getLong("sent_bytes")) + " sent, about "
                        + Format.bytes(report.getLong("projected_bytes_per_month")) + " a month at this rate");
    }

    private static void source(JSONObject source, Page page) {
        String state = source.getString("state");
        if (state.equals(Format.key(SourceReport.State.RECEIVING))) {
            state += " " + source.optString("stream") + ", " + Page.count(source, "receptions_per_s") + "/s";
        } else if (!source.isNull("quiet_s")) {
            state += ", last reception " + Page.seconds(source, "quiet_s") + " ago";
        }
        page.line(
                source.getString("name"),
                source.getString("address") + ": " + state + ", " + Page.count(source, "receptions") + " in all");
        page.problem(source);
        JSONObject counts = source.getJSONObject("left_out");
        StringJoiner leftOut = new StringJoiner(", ");
        for (LeftOut why : LeftOut.values()) {
            String key = Format.key(why);
            if (counts.optLong(key) > 0) {
                leftOut.add(Page.count(counts, key) + " " + key.replace('_', ' '));
            }
        }
        if (leftOut.length() > 0) {
            page.line("", "left out: " + leftOut);
        }
    }

    private static void relay(JSONObject relay, Page page) {
        String state = relay.getString("state");
        if (!relay.isNull("next_try_s")) {
            state += ", next try in " + Page.seconds(relay, "next_try_s");
        }
        page.line(
                "relay",
                relay.getString("address") + (relay.getBoolean("named") ? "" : " (from a hint)") + ": " + state);
        String missed = relay.getLong("missed_batches") == 0
                ? ""
                : "; missed " + Page.count(relay, "missed_receptions") + " receptions";
        page.line(
                "",
                "sent " + Page.count(relay, "sent_batches") + " batches, " + Format.bytes(relay.getLong("sent_bytes"))
                        + missed);
        if (state.equals(Format.key(RelayReport.State.BEHIND))) {
            page.line("", Page.count(relay, "waiting_receptions") + " receptions wait: " + relay.getString("problem"));
        }
        if (!relay.isNull("last_error")) {
            page.line(
                    "",
                    "last error, " + Page.seconds(relay, "last_error_ago_s") + " ago: "
                            + relay.getString("last_error"));
        }
    }
}
