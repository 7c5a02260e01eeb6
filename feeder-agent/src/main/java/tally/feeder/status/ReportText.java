package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;

import java.util.StringJoiner;
import org.json.JSONObject;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Format;
import tally.feeder.relay.RelayReport;
import tally.feeder.source.SourceReport;

/** The status report for a person. It is made from the JSON, so it can show nothing that a script cannot read. */
public final class ReportText {
    private static final String INDENT = "         ";

    private final StringBuilder text = new StringBuilder();

    private ReportText() {}

    public static String of(JSONObject report) {
        ReportText page = new ReportText();
        page.line("", report.getString("summary"));
        if (report.has("key")) {
            page.body(report);
        }
        return page.text.toString();
    }

    private void body(JSONObject report) {
        line("\nkey      ", report.getString("key"));
        line(
                "running  ",
                seconds(report, "uptime_s") + ", " + report.getString("software") + ", clock "
                        + report.getString("clock"));
        for (Object source : report.getJSONArray("sources")) {
            source((JSONObject) source);
        }
        if (report.getLong("ceiling_dropped") > 0) {
            line("ceiling  ", count(report, "ceiling_dropped") + " receptions dropped");
        }
        JSONObject budget = report.optJSONObject("budget");
        if (budget != null) {
            line(
                    "budget   ",
                    Format.bytes(budget.getLong("bytes_per_month")) + " a month; "
                            + Math.round(1000 * budget.getDouble("kept_share")) / 10.0 + "% of receptions kept; about "
                            + Format.bytes(budget.getLong("projected_bytes")) + " in 31 days, with TCP/IP");
        }
        for (Object relay : report.getJSONArray("relays")) {
            relay((JSONObject) relay);
        }
        String monthly = Format.bytes(report.getLong("projected_bytes_per_month"));
        line(
                "upload   ",
                Format.bytes(report.getLong("sent_bytes")) + " sent, about " + monthly + " a month at this rate");
    }

    private void source(JSONObject source) {
        String state = source.getString("state");
        if (state.equals(Format.key(SourceReport.State.RECEIVING))) {
            state += " " + source.optString("stream") + ", " + count(source, "receptions_per_s") + "/s";
        } else if (!source.isNull("quiet_s")) {
            state += ", last reception " + seconds(source, "quiet_s") + " ago";
        }
        String label = (source.getString("name") + INDENT).substring(0, INDENT.length());
        line(label, source.getString("address") + ": " + state + ", " + count(source, "receptions") + " in all");
        if (!source.isNull("problem")) {
            line(INDENT, source.getString("problem"));
        }
        JSONObject counts = source.getJSONObject("left_out");
        StringJoiner leftOut = new StringJoiner(", ");
        for (LeftOut why : LeftOut.values()) {
            String key = Format.key(why);
            if (counts.optLong(key) > 0) {
                leftOut.add(count(counts, key) + " " + key.replace('_', ' '));
            }
        }
        if (leftOut.length() > 0) {
            line(INDENT, "left out: " + leftOut);
        }
    }

    private void relay(JSONObject relay) {
        String state = relay.getString("state");
        if (!relay.isNull("next_try_s")) {
            state += ", next try in " + seconds(relay, "next_try_s");
        }
        line(
                "relay    ",
                relay.getString("address") + (relay.getBoolean("named") ? "" : " (from a hint)") + ": " + state);
        String missed = relay.getLong("missed_batches") == 0
                ? ""
                : "; missed " + count(relay, "missed_receptions") + " receptions";
        line(
                INDENT,
                "sent " + count(relay, "sent_batches") + " batches, " + Format.bytes(relay.getLong("sent_bytes"))
                        + missed);
        if (relay.getString("state").equals(Format.key(RelayReport.State.BEHIND))) {
            line(INDENT, count(relay, "waiting_receptions") + " receptions wait: " + relay.getString("problem"));
        }
        if (!relay.isNull("last_error")) {
            line(INDENT, "last error: " + relay.getString("last_error"));
        }
    }

    private void line(String label, String content) {
        text.append(label).append(Format.printable(content)).append('\n');
    }

    private static String count(JSONObject from, String key) {
        return Format.count(from.getLong(key));
    }

    private static String seconds(JSONObject from, String key) {
        return Format.duration(from.getLong(key) * SECOND);
    }
}
