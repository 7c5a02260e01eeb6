package tally.feeder.cli;

import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.io.PrintStream;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.ParseException;
import org.json.JSONException;
import org.json.JSONObject;
import tally.feeder.host.LocalSocket;
import tally.feeder.host.StateLock;
import tally.feeder.host.TextFiles;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Setting;
import tally.feeder.status.Prometheus;
import tally.feeder.status.ReportJson;
import tally.feeder.status.ReportText;

/** The {@code status} command. It asks the running loop itself, so there is no stored answer that could go stale. */
final class Status {
    private static final long TIMEOUT_MILLIS = 5 * SECOND;

    private Status() {}

    static int run(Invocation call, PrintStream out) throws BadSetting, ParseException {
        if (call.has(Flag.JSON) && call.has(Flag.PROMETHEUS)) {
            throw new ParseException("give --json or --prometheus, not both");
        }
        Unit unit = call.unit();
        // The service's settings are private, so they are read only if they are named.
        boolean named = call.has(Flag.of(Setting.STATE)) || call.has(Flag.CONFIG);
        String json = named ? ask(call.state()) : ask(unit.state(), List.of(unit.socket()), unit);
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

    /** The report of whatever runs on this state folder: a service, or a process that was started by hand. */
    static String ask(Path state) {
        return ask(state, List.of(), state.equals(Unit.SINK.state()) ? Unit.SINK : Unit.FEEDER);
    }

    private static String ask(Path state, List<Path> first, Unit unit) {
        try {
            List<Path> sockets = new ArrayList<>(first);
            LocalSocket.ofServiceOn(state).ifPresent(sockets::add);
            sockets.add(state.resolve(LocalSocket.NAME));
            for (Path socket : sockets) {
                Optional<String> answer = LocalSocket.ask(socket, TIMEOUT_MILLIS);
                if (answer.isPresent()) {
                    return new JSONObject(answer.get()).has("summary")
                            ? answer.get()
                            : withoutReport("it said something else");
                }
            }
            if (Files.notExists(state) || !StateLock.isHeld(state)) {
                return ReportJson.withoutAnswer(
                        ReportJson.NOT_RUNNING,
                        "not running: see journalctl -u " + unit.name()
                                + (unit.isSink() ? "" : ", or run sudo tally-feeder setup" + unit.flags()));
            }
            return Files.isExecutable(state)
                    ? withoutReport("it has no status socket; see its log")
                    : cannotTell(state, "no permission");
        } catch (SocketTimeoutException e) {
            return withoutReport(String.valueOf(e.getMessage()));
        } catch (JSONException e) {
            return withoutReport("it hung up");
        } catch (IOException e) {
            return cannotTell(state, TextFiles.explain(e).replace("Permission denied", "no permission"));
        }
    }

    private static String withoutReport(String why) {
        return ReportJson.withoutAnswer(ReportJson.DEGRADED, "degraded: it runs but gave no report (" + why + ")");
    }

    private static String cannotTell(Path state, String why) {
        return ReportJson.withoutAnswer(
                ReportJson.UNKNOWN, "cannot tell: asking in " + state + " fails (" + why + "); try sudo");
    }
}
