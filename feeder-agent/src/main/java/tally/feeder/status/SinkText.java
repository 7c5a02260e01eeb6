package tally.feeder.status;

import org.json.JSONObject;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;

/** The sink's report for a person. */
final class SinkText {
    private SinkText() {}

    static void write(JSONObject report, Page page) {
        page.problem(report);
        Page.objects(report, "feeders").forEach(feeder -> feeder(feeder, page));
        for (JSONObject output : Page.objects(report, "outputs")) {
            page.line(
                    "output",
                    output.getString("address") + ": " + output.getString("stream") + " of "
                            + output.optString("feeder", "all feeders") + ", readers: " + output.getInt("readers")
                            + ", " + Page.count(output, "unread_receptions") + " receptions had no reader");
        }
        JSONObject archive = report.optJSONObject("archive");
        if (archive != null) {
            page.line(
                    "archive",
                    archive.getString("folder") + ": " + Page.count(archive, "batches") + " batches written, "
                            + Format.bytes(archive.getLong("bytes")) + ", " + Page.count(archive, "lost_batches")
                            + " lost");
            page.problem(archive);
        }
    }

    private static void feeder(JSONObject feeder, Page page) {
        String line =
                feeder.optString("name", feeder.getString("key") + " (no name)") + ": " + feeder.getString("state");
        if (feeder.isNull("address")) {
            page.line("feeder", line + ", not seen since the start");
            return;
        }
        page.line(
                "feeder",
                line + ", " + feeder.getString("address") + ", " + Page.count(feeder, "receptions_per_s") + "/s, "
                        + Page.count(feeder, "missing_batches") + " batches missing, " + Page.count(feeder, "dropped")
                        + " dropped; "
                        + PlaceFormat.describeInfo(feeder)
                        + (feeder.getBoolean("old_key") ? "; uses the old key" : ""));
        if (feeder.getBoolean("cloned")) {
            page.line("", ProblemKind.CLONED.with().toString());
        }
    }
}
