package tally.feeder.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tally.feeder.cli.service.HistoryFile;
import tally.feeder.cli.service.Service;
import tally.feeder.feed.Feeder;
import tally.feeder.feed.history.History;
import tally.feeder.feed.history.HistoryRecorder;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.wire.Identity;

/** The {@code run} command: gathers what the feeder needs from the disk, and runs it until it is told to stop. */
final class RunCommand {
    private RunCommand() {}

    static int run(Invocation call) throws BadSetting, IOException {
        Entries entries = call.configuration().entries();
        FeederSettings settings = call.configuration().feederSettings(entries);
        try (LinuxHost host = new LinuxHost();
                Service service = new Service(host, call.configuration(), entries, settings.state())) {
            Identity identity = service.takeState();
            if (identity == null) {
                return Exit.OK;
            }
            Feeder feeder = new Feeder(host, settings, identity, savedHints(host, settings.hintsFile()));
            HistoryRecorder history = new HistoryRecorder(
                    host,
                    settings.state().resolve(History.FILE_NAME),
                    HistoryFile.openForRun(host, settings.state()),
                    feeder::status);
            EventLoop loop = new EventLoop(host, feeder, history);
            service.answer(loop, LocalSocket.HISTORY_NAME, history::history);
            service.serve(loop, feeder::status);
            history.sample();
            feeder.stop(loop);
            history.stop();
        }
        return Exit.OK;
    }

    private static String savedHints(Host host, Path file) {
        try {
            return Files.notExists(file) ? "" : TextFiles.readState(file);
        } catch (IOException e) {
            new RateLimitedLog(host)
                    .trouble(ProblemKind.CANNOT_READ.with(file, TextFiles.explain(e)), "Starting without hints.");
            return "";
        }
    }
}
