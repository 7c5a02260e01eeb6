package tally.feeder.status;

import java.util.List;
import java.util.function.LongFunction;
import org.json.JSONObject;
import org.json.JSONWriter;
import tally.feeder.archive.Findings;
import tally.feeder.problem.Format;
import tally.feeder.wire.PublicKey;

/** What {@code verify} found, as JSON, and from there for a person. */
public final class FindingsFormat {
    private FindingsFormat() {}

    public static Json json(Findings findings) {
        return json -> write(findings, json);
    }

    private static void write(Findings findings, JSONWriter json) {
        json.object().key("format").value(1).key("verified").value(findings.isSound());
        json.key("feeders").array();
        findings.feeders().forEach((key, totals) -> write(key, totals, json));
        write(findings.faults(), json.endArray().key("faults"));
        json.key("fault_count").value(findings.faultCount());
        write(findings.tornTails(), json.key("torn_tails"));
        json.endObject();
    }

    /** {@code time} puts Unix milliseconds into words. */
    public static String text(Findings findings, LongFunction<String> time) {
        JSONObject found = json(findings).tree();
        Page page = new Page();
        for (JSONObject feeder : Page.objects(found, "feeders")) {
            page.line("feeder", feeder.getString("key"));
            page.line(
                    "",
                    PlaceFormat.describeInfo(feeder)
                            + (feeder.getBoolean("place_changed") ? "; it stated another place before" : ""));
            if (!feeder.isNull("first_ms")) {
                page.line(
                        "",
                        time.apply(feeder.getLong("first_ms")) + " to " + time.apply(feeder.getLong("last_ms"))
                                + ", boots: " + Page.count(feeder, "boots"));
            }
            page.line(
                    "",
                    Page.count(feeder, "receptions") + " receptions in " + Page.count(feeder, "batches") + " batches, "
                            + Page.count(feeder, "dropped") + " dropped by the feeder, "
                            + Page.count(feeder, "missing_batches") + " batches missing");
        }
        findings.tornTails().forEach(note -> note("note", note, page));
        findings.faults().forEach(note -> note("FAULT", note, page));
        if (findings.faultCount() > 0) {
            page.plain("FAILED. Faults: " + Format.count(findings.faultCount())
                    + ". Only what verified is counted above.");
        } else {
            page.plain(
                    findings.isSound()
                            ? "Every signature and chain verifies."
                            : "FAILED. There was nothing to verify: archive files end in .tally.");
        }
        return page.toString();
    }

    private static void note(String label, Findings.Note note, Page page) {
        page.line(label, note.file() + " at byte " + note.offset() + ": " + note.problem());
    }

    private static void write(PublicKey key, Findings.Totals totals, JSONWriter json) {
        json.object().key("key").value(key.toString());
        PlaceFormat.write(totals.info, json);
        json.key("place_changed").value(totals.placeChanged);
        json.key("boots").value(totals.boots);
        json.key("first_ms").value(totals.batches == 0 ? null : Long.valueOf(totals.firstMillis));
        json.key("last_ms").value(totals.batches == 0 ? null : Long.valueOf(totals.lastMillis));
        json.key("batches").value(totals.batches);
        json.key("receptions").value(totals.receptions);
        json.key("dropped").value(totals.dropped);
        json.key("missing_batches").value(totals.missingBatches);
        json.key("repeated_batches").value(totals.repeatedBatches).endObject();
    }

    private static void write(List<Findings.Note> notes, JSONWriter json) {
        json.array();
        for (Findings.Note note : notes) {
            json.object().key("file").value(note.file().toString());
            json.key("offset")
                    .value(note.offset())
                    .key("problem")
                    .value(note.problem())
                    .endObject();
        }
        json.endArray();
    }
}
