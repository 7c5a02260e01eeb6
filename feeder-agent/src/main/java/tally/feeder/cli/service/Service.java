package tally.feeder.cli.service;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import tally.feeder.runtime.linux.Lifetime;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.linux.StateLock;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Watchdog;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.MetricsFile;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.report.ServiceStatus;
import tally.feeder.runtime.report.StatusServer;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.wire.Identity;

/** What a running feeder and a running sink have in common: the state folder, signals, {@code status} and metrics. */
public final class Service implements AutoCloseable {
    private static final long RETRY_MILLIS = 10 * SECOND;
    private static final long PUBLISH_TIMEOUT_MILLIS = 200;

    private final LinuxHost host;
    private final Path state;
    private final ServiceUnit unit;
    private final @Nullable Path metricsFile;
    private @Nullable StateLock lock;
    private final Environment environment;
    private final List<Listener> sockets = new ArrayList<>();
    private @Nullable Listener statusClients;
    private @Nullable MetricsFile metrics;

    public Service(LinuxHost host, Configuration configuration, Entries entries, Path state) throws BadSetting {
        this.host = host;
        this.state = state;
        unit = configuration.unit();
        environment = configuration.environment();
        RateLimitedLog log = new RateLimitedLog(host);
        environment
                .unknown(unit.settings())
                .forEach(name -> log.trouble(ProblemKind.UNKNOWN_VARIABLE.with(name), "It is ignored."));
        if (configuration.lacksHeight()) {
            log.trouble(ProblemKind.NO_HEIGHT.with(), "Receptions are sent without a place.");
        }
        Optional<Path> usual = LocalSocket.ofService().map(socket -> socket.resolveSibling("metrics.prom"));
        metricsFile = (entries.has(Setting.METRICS) ? entries.value(Setting.METRICS) : usual).orElse(null);
        Lifetime.stopOnSignal(host);
    }

    /**
     * Locks the state folder and returns its key. If the key has to be made, a full disk is waited out. Returns null
     * if the process is stopped meanwhile.
     */
    public @Nullable Identity takeState() throws BadSetting, IOException {
        RateLimitedLog log = new RateLimitedLog(host);
        Identity identity = KeyFile.given(environment);
        boolean isNew = identity == null && !KeyFile.exists(state);
        if (identity != null) {
            KeyFile.createFolder(state);
        }
        while (identity == null && !host.stopRequested()) {
            try {
                identity = KeyFile.loadOrCreate(state);
            } catch (IOException e) {
                log.trouble(Problem.of(e), "Trying again every " + Format.duration(RETRY_MILLIS) + ".");
                host.notifySystemd("READY=1");
                new EventLoop(host, new Watchdog(host, () -> "degraded: " + Problem.of(e)))
                        .runUntil(host::stopRequested, RETRY_MILLIS);
            }
        }
        lock = new StateLock(state);
        // The status socket opens before any port. Whoever asks during the rest of the start waits for the first turn.
        statusClients = listen(LocalSocket.NAME);
        TextFiles.removeUnfinished(state, KeyFile.NAME);
        if (isNew && identity != null) {
            host.log(
                    Level.INFO,
                    Format.printable("made a new key in " + state.resolve(KeyFile.NAME)
                            + ". It is this station's name: back it up."));
            Problem problem = KeyFile.willNotLast(state);
            if (problem != null) {
                log.trouble("the new key", problem, "");
            }
        }
        return identity;
    }

    /** Answers whoever connects to the socket of this name. */
    public void answer(EventLoop loop, String name, Supplier<Object> report) {
        answer(loop, listen(name), report);
    }

    private void answer(EventLoop loop, @Nullable Listener clients, Supplier<Object> report) {
        if (clients != null) {
            loop.add(new StatusServer(host, clients, () -> RecordJson.write(report.get())));
        }
    }

    private @Nullable Listener listen(String name) {
        Path socket = LocalSocket.ofService().orElse(state.resolve(name)).resolveSibling(name);
        try {
            Listener clients = host.listen(UnixDomainSocketAddress.of(socket));
            sockets.add(clients);
            LocalSocket.announce(state);
            return clients;
        } catch (IOException e) {
            new RateLimitedLog(host)
                    .trouble(
                            ProblemKind.CANNOT_LISTEN.with(socket, TextFiles.explain(e)),
                            "It runs all the same, but status gets no report.");
            return null;
        }
    }

    /** Runs the loop until the process is asked to stop. */
    public void serve(EventLoop loop, Supplier<ServiceStatus> status) {
        // Where no watchdog restarts a process whose helper hangs, a health check can.
        answer(
                loop,
                statusClients,
                () -> host.blockingCallsAdvance()
                        ? status.get()
                        : new ServiceStatus.NoReport(ServiceStatus.State.DEGRADED, "degraded: a system call hangs"));
        if (metricsFile != null) {
            Metrics prometheus = new Metrics(unit.isSink(), unit.instance());
            metrics = new MetricsFile(host, metricsFile, () -> prometheus.of(status.get(), host.wallMillis()));
            loop.add(metrics);
        }
        loop.serve(() -> status.get().summary());
    }

    @Override
    public void close() {
        sockets.forEach(Listener::close);
        if (metrics != null && metricsFile != null) {
            new EventLoop(host, metrics).runUntil(metrics::isIdle, PUBLISH_TIMEOUT_MILLIS);
            if (!metricsFile.toFile().delete() && Files.exists(metricsFile)) {
                host.log(
                        Level.WARN,
                        Format.printable(ProblemKind.CANNOT_WRITE
                                .with(metricsFile, "it cannot be removed")
                                .toString()));
            }
        }
        if (lock != null) {
            lock.close();
        }
    }
}
