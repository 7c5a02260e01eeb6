package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;

import org.json.JSONWriter;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveStatus;
import tally.feeder.problem.Format;
import tally.feeder.settings.SinkSettings;
import tally.feeder.sink.SinkReport;

/** The sink's report in its documented, stable shape. */
public final class SinkJson {
    private SinkJson() {}

    public static Json of(SinkReport report) {
        return json -> write(report, json);
    }

    private static void write(SinkReport report, JSONWriter json) {
        ReportJson.begin(json, report.isFeeding() ? ReportJson.FEEDING : ReportJson.DEGRADED, report.headline());
        json.key("software").value(report.software());
        json.key("key").value(report.key().toString());
        json.key("uptime_s").value(report.uptimeMillis() / SECOND);
        ReportJson.write(report.settingsProblem(), json);
        json.key("feeders").array();
        report.feeders().forEach(feeder -> write(feeder, json));
        json.endArray().key("outputs").array();
        report.outputs().forEach(output -> write(output, json));
        write(report.archive(), json.endArray().key("archive"));
        json.endObject();
    }

    private static void write(SinkReport.FeederStatus feeder, JSONWriter json) {
        json.object().key("key").value(feeder.key().toString());
        json.key("name").value(feeder.name().isEmpty() ? null : feeder.name());
        json.key("listed").value(feeder.listed());
        json.key("state").value(Format.key(feeder.state()));
        json.key("address").value(feeder.address());
        json.key("receptions").value(feeder.receptions());
        json.key("receptions_per_s").value(feeder.perSecond());
        json.key("dropped").value(feeder.dropped());
        json.key("missing_batches").value(feeder.missingBatches());
        PlaceFormat.write(feeder.info(), json);
        json.key("old_key").value(feeder.oldKey());
        json.key("cloned").value(feeder.cloned()).endObject();
    }

    private static void write(SinkReport.OutputStatus output, JSONWriter json) {
        SinkSettings.Output setting = output.setting();
        json.object().key("address").value(setting.endpoint().toString());
        json.key("stream").value(setting.uat() ? "UAT" : "BEAST");
        json.key("feeder").value(setting.feeder().isEmpty() ? null : setting.feeder());
        json.key("readers").value(output.readers());
        json.key("unread_receptions").value(output.unread()).endObject();
    }

    private static void write(@Nullable ArchiveStatus archive, JSONWriter json) {
        if (archive == null) {
            json.value(null);
            return;
        }
        json.object().key("folder").value(archive.folder().toString());
        ReportJson.write(archive.problem(), json);
        json.key("batches").value(archive.batches());
        json.key("bytes").value(archive.bytes());
        json.key("lost_batches").value(archive.lostBatches()).endObject();
    }
}
