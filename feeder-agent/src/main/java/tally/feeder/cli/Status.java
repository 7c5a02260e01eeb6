package tally.feeder.cli;

import static tally.feeder.limit.Millis.SECOND;

import java.io.EOFException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.json.JSONObject;
import tally.feeder.host.LocalSocket;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Setting;
import tally.feeder.status.ReportJson;
import tally.feeder.status.ReportText;

/** The {@code status} command. It asks the running loop itself, so there is no stored answer that could go stale. */
final class Status {
    private static final long TIMEOUT_MILLIS = 5 * SECOND;

    private Status() {}

    static int run(Invocation call, PrintStream out) throws BadSetting {
        String json = call.has(Flag.of(Setting.STATE))
                ? ask(call.state())
                : ask(call.unit().state(), List.of(call.unit().socket()), call.unit());
        JSONObject report = new JSONObject(json);
        out.print(call.has(Flag.JSON) ? json + "\n" : ReportText.of(report));
        return switch (report.getString("state")) {
            case ReportJson.FEEDING -> Exit.OK;
            case ReportJson.NOT_RUNNING -> Exit.NOT_RUNNING;
            default -> Exit.FAILED;
        };
    }

    /** The report of the feeder that has this state folder: the service, or one that was started by hand. */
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
                    if (!answer.get().endsWith("}")) {
                        throw new EOFException("it hung up");
                    }
                    return answer.get();
                }
            }
            return ReportJson.withoutAnswer(
                    ReportJson.NOT_RUNNING,
                    "not running: see journalctl -u " + unit.name()
                            + (unit.equals(Unit.SINK) ? "" : ", or run sudo tally-feeder setup"));
        } catch (IOException e) {
            return ReportJson.withoutAnswer(
                    ReportJson.DEGRADED, "degraded: it runs but gave no report (" + e.getMessage() + ")");
        }
    }
}
