package tally.feeder.cli;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.host.Listener;
import tally.feeder.host.LocalSocket;
import tally.feeder.host.TextFiles;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.status.StatusServer;

/** What a running feeder and a running sink have in common: stopping on a signal, and answering {@code status}. */
final class Service implements AutoCloseable {
    private final LinuxHost host;
    private final Path state;
    private @Nullable Listener clients;

    Service(LinuxHost host, Path state) {
        this.host = host;
        this.state = state;
        Lifetime.stopOnSignal(host);
    }

    /** Runs the loop until the process is asked to stop. */
    void serve(EventLoop loop, Supplier<String> headline, Supplier<String> json) {
        Path socket = LocalSocket.ofService().orElse(state.resolve(LocalSocket.NAME));
        try {
            clients = host.listen(UnixDomainSocketAddress.of(socket));
            loop.add(new StatusServer(host, clients, json));
            LocalSocket.announce(state);
        } catch (IOException e) {
            new RateLimitedLog(host)
                    .trouble(
                            ProblemKind.CANNOT_LISTEN.with(socket, TextFiles.explain(e)),
                            "It runs all the same, but status will not find it.");
        }
        loop.serve(headline);
    }

    @Override
    public void close() {
        if (clients != null) {
            clients.close();
        }
    }
}
