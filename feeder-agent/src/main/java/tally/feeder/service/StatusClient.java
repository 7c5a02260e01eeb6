package tally.feeder.service;

import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.json.JSONException;
import tally.feeder.problem.Advice;
import tally.feeder.status.ServiceStatus;
import tally.feeder.system.LocalSocket;
import tally.feeder.system.StateLock;
import tally.feeder.system.TextFiles;

/** Asks a running loop for its report, so that there is no stored answer that could go stale. */
public final class StatusClient {
    static final long TIMEOUT_MILLIS = 5 * SECOND;

    private StatusClient() {}

    /** The report of one of the package's services. */
    public static ServiceStatus ask(Unit unit) {
        return ask(unit.state(), List.of(unit.socket()), unit);
    }

    /** The report of whatever runs on this state folder: a service, or a process that was started by hand. */
    public static ServiceStatus ask(Path state) {
        return ask(state, List.of(), state.equals(Unit.SINK.state()) ? Unit.SINK : Unit.FEEDER);
    }

    private static ServiceStatus ask(Path state, List<Path> first, Unit unit) {
        try {
            for (Path socket : sockets(state, first)) {
                Optional<String> answer = LocalSocket.ask(socket, TIMEOUT_MILLIS);
                if (answer.isPresent()) {
                    return ServiceStatus.parse(answer.get());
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

    /** Where whatever runs on this state folder may answer. */
    static List<Path> sockets(Path state, List<Path> first) throws IOException {
        List<Path> sockets = new ArrayList<>(first);
        LocalSocket.ofServiceOn(state).ifPresent(sockets::add);
        sockets.add(state.resolve(LocalSocket.NAME));
        return sockets;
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
