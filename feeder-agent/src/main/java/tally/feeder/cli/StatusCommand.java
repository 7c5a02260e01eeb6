package tally.feeder.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.apache.commons.cli.ParseException;
import tally.feeder.cli.service.HistoryFile;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.cli.service.StatusClient;
import tally.feeder.feed.history.History;
import tally.feeder.feed.history.HistoryText;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.report.ServiceStatus;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sink.SinkStatus;

/** The {@code status} command. */
final class StatusCommand {

    private StatusCommand() {}

    static int run(Invocation call, PrintStream out) throws BadSetting, ParseException, IOException {
        if (call.has(Flag.JSON) && call.has(Flag.PROMETHEUS)) {
            throw new ParseException("give --json or --prometheus, not both");
        } else if (call.has(Flag.HISTORY) && (call.has(Flag.PROMETHEUS) || call.has(Flag.SINK))) {
            throw new ParseException("--history is a feeder's, as text or with --json");
        }
        ServiceUnit unit = call.unit();
        // The service's settings are private, so they are read only if they are named.
        boolean named = call.configuration().given().has(unit.stateSetting()) || call.has(Flag.CONFIG);
        if (call.has(Flag.HISTORY)) {
            History history = named
                    ? HistoryFile.ask(call.configuration().state(), List.of())
                    : HistoryFile.ask(unit.state(), List.of(unit.socket()));
            out.print(call.has(Flag.JSON) ? RecordJson.write(history) + "\n" : HistoryText.of(history));
            return Exit.OK;
        }
        ServiceStatus report = named ? StatusClient.ask(call.configuration().state()) : StatusClient.ask(unit);

        if (call.has(Flag.PROMETHEUS)) {
            out.print(new Metrics(unit.isSink() || report instanceof SinkStatus, unit.instance())
                    .of(report, System.currentTimeMillis()));
        } else {
            out.print(call.has(Flag.JSON) ? RecordJson.write(report) + "\n" : report.text(GeoidGrid.INSTALLED));
        }
        return switch (report.state()) {
            case FEEDING -> Exit.OK;
            case DEGRADED -> Exit.FAILED;
            case NOT_RUNNING -> Exit.NOT_RUNNING;
            case UNKNOWN -> Exit.UNKNOWN;
        };
    }
}
