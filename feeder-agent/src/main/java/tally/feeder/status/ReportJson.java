package tally.feeder.status;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.util.Map;
import java.util.Objects;
import org.json.JSONWriter;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.relay.RelayReport;
import tally.feeder.source.SourceReport;

/** The status report in its documented, stable shape. Fields may be added; none is removed or changes meaning. */
public final class ReportJson {
    public static final String FEEDING = "feeding";
    public static final String DEGRADED = "degraded";
    public static final String NOT_RUNNING = "not_running";

    public static final String UNKNOWN = "unknown";

    private static final int FORMAT = 1;

    private ReportJson() {}

    public static Json of(Report report) {
        return json -> write(report, json);
    }

    private static void write(Report report, JSONWriter json) {
        begin(json, report.isFeeding() ? FEEDING : DEGRADED, report.headline());
        json.key("software").value(report.software());
        json.key("key").value(report.key().toString());
        json.key("uptime_s").value(report.uptimeMillis() / SECOND);
        json.key("clock").value(report.clock().label());
        PlaceFormat.write(report.settings().place(), json.key("place"));
        json.key("ceiling").value(report.settings().ceiling());
        long quietLimit = report.settings().sources().get(0).quietLimitMillis();
        json.key("quiet_limit_s").value(seconds(quietLimit == NEVER ? null : Long.valueOf(quietLimit)));
        write(report.problem(), json);
        json.key("sealed_batches").value(report.batches());
        json.key("ceiling_dropped").value(report.dropped());
        json.key("line_dropped").value(report.lineDropped());
        json.key("sent_bytes").value(report.sentBytes());
        json.key("projected_bytes_per_month").value(report.projected(report.demandBytes(), 30));
        json.key("budget");
        Report.BudgetUse budget = report.budget();
        if (budget == null) {
            json.value(null);
        } else {
            json.object().key("bytes_per_month").value(budget.bytesPerMonth());
            json.key("charged_bytes").value(budget.chargedBytes());
            // The first minutes spend the starting credit, which a month does not have more of.
            json.key("projected_bytes")
                    .value(Math.min(budget.bytesPerMonth(), report.projected(budget.demandBytes(), 31)));
            json.key("dropped").value(budget.dropped());
            json.key("kept_share").value(report.keptShare()).endObject();
        }
        json.key("sources").array();
        for (SourceReport source : report.sources()) {
            write(source, json);
        }
        json.endArray().key("relays").array();
        for (RelayReport relay : report.relays()) {
            write(relay, json);
        }
        json.endArray().endObject();
    }

    /** All that can be said when no feeder answers. */
    public static String withoutAnswer(String state, String summary) {
        Json report = json -> begin(json, state, summary).endObject();
        return report.text();
    }

    static void write(@Nullable Problem problem, JSONWriter json) {
        json.key("problem").value(Objects.toString(problem, null));
        json.key("problem_label").value(problem == null ? null : problem.kind().label());
    }

    static JSONWriter begin(JSONWriter json, String state, String summary) {
        return json.object()
                .key("format")
                .value(FORMAT)
                .key("state")
                .value(state)
                .key("summary")
                .value(summary);
    }

    private static void write(SourceReport source, JSONWriter json) {
        json.object().key("name").value(source.name());
        json.key("address").value(source.address());
        json.key("state").value(Format.key(source.state()));
        write(source.problem(), json);
        json.key("stream").value(source.format());
        json.key("receptions").value(source.receptions());
        json.key("receptions_per_s").value(source.perSecond());
        json.key("quiet_s").value(seconds(source.quietMillis()));
        json.key("left_out").object();
        for (Map.Entry<LeftOut, Long> count : source.leftOut().entrySet()) {
            json.key(Format.key(count.getKey())).value(count.getValue());
        }
        json.endObject().endObject();
    }

    private static void write(RelayReport relay, JSONWriter json) {
        json.object().key("address").value(relay.address().endpoint().toString());
        json.key("key").value(relay.address().key().toString());
        json.key("named").value(relay.named());
        json.key("state").value(Format.key(relay.state()));
        write(relay.problem(), json);
        json.key("last_error").value(Objects.toString(relay.lastError(), null));
        json.key("last_error_ago_s").value(seconds(relay.sinceLastErrorMillis()));
        json.key("next_try_s").value(seconds(relay.nextTryMillis()));
        json.key("sent_bytes").value(relay.sentBytes());
        write("sent", relay.sent(), json);
        write("missed", relay.missed(), json);
        write("waiting", relay.waiting(), json);
        json.endObject();
    }

    private static void write(String name, RelayReport.Count count, JSONWriter json) {
        json.key(name + "_batches").value(count.batches());
        json.key(name + "_receptions").value(count.receptions());
    }

    private static @Nullable Long seconds(@Nullable Long millis) {
        return millis == null ? null : Long.valueOf((millis + SECOND / 2) / SECOND);
    }
}
