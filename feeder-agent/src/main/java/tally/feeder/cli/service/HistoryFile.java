package tally.feeder.cli.service;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.json.JSONException;
import tally.feeder.feed.history.History;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.report.RecordJson;

/** A station's history in its state folder. */
public final class HistoryFile {
    private HistoryFile() {}

    /**
     * Reads the history for a feeder that starts. A file that is damaged or unreadable is set aside, and stops
     * nothing.
     */
    public static History openForRun(Host host, Path state) {
        Path file = state.resolve(History.FILE_NAME);
        try {
            return read(file);
        } catch (IOException e) {
            Path aside = file.resolveSibling(History.FILE_NAME + ".damaged");
            new RateLimitedLog(host)
                    .trouble(
                            ProblemKind.CANNOT_READ.with(file, TextFiles.explain(e)),
                            file.toFile().renameTo(aside.toFile())
                                    ? "It is kept as " + aside + ", and a new one is begun."
                                    : "A new one is begun.");
            return History.EMPTY;
        }
    }

    /** Asks the running feeder, which anybody may do. If none answers, reads the file. */
    public static History ask(Path state, List<Path> serviceSockets) throws IOException {
        Path file = state.resolve(History.FILE_NAME);
        try {
            for (Path socket : StatusClient.sockets(state, serviceSockets)) {
                Optional<String> answer =
                        LocalSocket.ask(socket.resolveSibling(LocalSocket.HISTORY_NAME), StatusClient.TIMEOUT_MILLIS);
                if (answer.isPresent()) {
                    return RecordJson.read(History.class, answer.get());
                }
            }
        } catch (SocketTimeoutException | JSONException hangs) {
            // The feeder hangs, so its file is read instead. That is an hour old at most.
        }
        try {
            return read(file).dated();
        } catch (IOException e) {
            throw new IOException(
                    ProblemKind.CANNOT_READ.with(file, TextFiles.explain(e))
                            + (e instanceof AccessDeniedException
                                    ? Advice.either("; while the feeder is stopped, use sudo", "")
                                    : ""),
                    e);
        }
    }

    private static History read(Path file) throws IOException {
        try {
            return Files.notExists(file) ? History.EMPTY : History.parse(TextFiles.readState(file));
        } catch (IllegalArgumentException e) {
            throw new IOException("it is damaged: " + e.getMessage(), e);
        }
    }
}
