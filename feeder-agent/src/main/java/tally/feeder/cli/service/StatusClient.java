package tally.feeder.cli.service;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.json.JSONException;
import org.json.JSONObject;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.StateLock;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.report.ServiceStatus;
import tally.feeder.sink.SinkStatus;

/** Asks a running loop for its report, so that there is no stored answer that could go stale. */
public final class StatusClient {
    static final long TIMEOUT_MILLIS = 5 * SECOND;

    private StatusClient() {}

    /** Returns the report of one of the package's services. */
    public static ServiceStatus ask(ServiceUnit unit) {
        return ask(unit.state(), List.of(unit.socket()), unit);
    }

    /** Returns the report of whatever runs on this state folder: a service, or a process that was started by hand. */
    public static ServiceStatus ask(Path state) {
        return ask(state, List.of(), state.equals(ServiceUnit.SINK.state()) ? ServiceUnit.SINK : ServiceUnit.FEEDER);
    }

    private static ServiceStatus ask(Path state, List<Path> first, ServiceUnit unit) {
        try {
            for (Path socket : sockets(state, first)) {
                Optional<String> answer = LocalSocket.ask(socket, TIMEOUT_MILLIS);
                if (answer.isPresent()) {
                    return parse(answer.get());
                }
            }
            if (Files.notExists(state) || !StateLock.isHeld(state)) {
                return new ServiceStatus.NoReport(
                        ServiceStatus.State.NOT_RUNNING,
                        "not running: "
                                + Advice.either(
                                        "see journalctl -u " + unit.name()
                                                + (unit.isSink()
                                                        ? ""
                                                        : ", or run sudo tally-feeder setup" + unit.flags()),
                                        "see the container's log"));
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

    /** Returns the sockets on which a process that runs on this state folder may answer. */
    static List<Path> sockets(Path state, List<Path> first) throws IOException {
        List<Path> sockets = new ArrayList<>(first);
        LocalSocket.ofServiceOn(state).ifPresent(sockets::add);
        sockets.add(state.resolve(LocalSocket.NAME));
        return sockets;
    }

    /** Reads a feeder's or a sink's JSON. Throws a {@link JSONException} if the text is not JSON. */
    public static ServiceStatus parse(String text) {
        JSONObject json = new JSONObject(text);
        if (!json.has("summary")) {
            return withoutReport("it said something else");
        } else if (json.has("feeders")) {
            return RecordJson.read(SinkStatus.class, json);
        }
        return json.has("sources")
                ? RecordJson.read(FeederStatus.class, json)
                : RecordJson.read(ServiceStatus.NoReport.class, json);
    }

    private static ServiceStatus withoutReport(String why) {
        return new ServiceStatus.NoReport(
                ServiceStatus.State.DEGRADED, "degraded: it runs but gave no report (" + why + ")");
    }

    private static ServiceStatus cannotTell(Path state, String why) {
        return new ServiceStatus.NoReport(
                ServiceStatus.State.UNKNOWN,
                "cannot tell: asking in " + state + " fails (" + why + ")" + Advice.either("; try sudo", ""));
    }
}
