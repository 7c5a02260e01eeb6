package tally.feeder.cli;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tally.feeder.daemon.Feeder;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Host;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.host.Listener;
import tally.feeder.host.LocalSocket;
import tally.feeder.host.TextFiles;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.FeederSettings;
import tally.feeder.status.ReportJson;
import tally.feeder.status.StatusServer;
import tally.feeder.wire.Identity;

/** The {@code run} command: gathers what the feeder needs from the disk, and runs it until it is told to stop. */
final class Run {
    private Run() {}

    static int run(FeederSettings settings) throws BadSetting, IOException {
        Identity identity = KeyFile.loadOrCreate(settings.state());
        try (LinuxHost host = new LinuxHost()) {
            Lifetime.stopOnSignal(host);
            Listener clients = statusSocket(
                    host, LocalSocket.ofService().orElse(settings.state().resolve(LocalSocket.NAME)));
            Feeder feeder = new Feeder(host, settings, identity, savedHints(host, settings.hintsFile()));
            EventLoop loop = new EventLoop(host, feeder);
            if (clients != null) {
                loop.add(new StatusServer(host, clients, () -> ReportJson.write(feeder.report())));
            }
            loop.serve(() -> feeder.report().headline());
            feeder.stop(loop);
            if (clients != null) {
                clients.close();
            }
        }
        return Exit.OK;
    }

    static @Nullable Listener statusSocket(Host host, Path socket) {
        try {
            return host.listen(UnixDomainSocketAddress.of(socket));
        } catch (IOException e) {
            new RateLimitedLog(host)
                    .trouble(
                            ProblemKind.CANNOT_LISTEN.with(socket, TextFiles.explain(e)),
                            "Feeding goes on, but status will not find it.");
            return null;
        }
    }

    private static String savedHints(Host host, Path file) {
        try {
            return Files.notExists(file) ? "" : TextFiles.read(file);
        } catch (IOException e) {
            new RateLimitedLog(host)
                    .trouble(ProblemKind.CANNOT_READ.with(file, TextFiles.explain(e)), "Starting without hints.");
            return "";
        }
    }
}
