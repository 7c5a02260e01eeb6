package tally.feeder.cli;

import java.io.PrintStream;
import org.apache.commons.cli.ParseException;
import org.json.JSONObject;
import tally.feeder.service.StatusClient;
import tally.feeder.service.Unit;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Setting;
import tally.feeder.status.Prometheus;
import tally.feeder.status.ReportJson;
import tally.feeder.status.ReportText;

/** The {@code status} command. */
final class Status {

    private Status() {}

    static int run(Invocation call, PrintStream out) throws BadSetting, ParseException {
        if (call.has(Flag.JSON) && call.has(Flag.PROMETHEUS)) {
            throw new ParseException("give --json or --prometheus, not both");
        }
        Unit unit = call.unit();
        // The service's settings are private, so they are read only if they are named.
        boolean named = call.has(Flag.of(Setting.STATE)) || call.has(Flag.CONFIG);
        String json = named ? StatusClient.ask(call.configuration().state()) : StatusClient.ask(unit);
        JSONObject report = new JSONObject(json);
        if (call.has(Flag.PROMETHEUS)) {
            out.print(Prometheus.of(report, unit.isSink(), unit.instance(), System.currentTimeMillis()));
        } else {
            out.print(call.has(Flag.JSON) ? json + "\n" : ReportText.of(report));
        }
        return switch (report.getString("state")) {
            case ReportJson.FEEDING -> Exit.OK;
            case ReportJson.NOT_RUNNING -> Exit.NOT_RUNNING;
            case ReportJson.UNKNOWN -> Exit.UNKNOWN;
            default -> Exit.FAILED;
        };
    }
}
