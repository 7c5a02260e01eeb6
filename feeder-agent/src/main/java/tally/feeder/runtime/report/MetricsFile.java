package tally.feeder.runtime.report;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.loop.Pending;

/** Replaces the file for node_exporter, whole, at least every 15 seconds. */
public final class MetricsFile implements Part {
    private static final long INTERVAL_MILLIS = 13_500;
    /** A loop that wakes every second is never woken for this. */
    private static final long SLACK_MILLIS = 1200;

    private final Host host;
    private final Path file;
    private final Supplier<String> text;
    private final StateLog log;
    private @Nullable Pending<Path> writing;
    private boolean failing;
    private long dueAt;

    public MetricsFile(Host host, Path file, Supplier<String> text) {
        this.host = host;
        this.file = file;
        this.text = text;
        log = new StateLog("metrics", new RateLimitedLog(host));
        // A start takes a moment to connect, which is no fault to report.
        dueAt = host.now() + 2 * SECOND;
    }

    @Override
    public long poll(long now) {
        if (writing != null) {
            await(writing);
        }
        if (now >= dueAt) {
            dueAt = now + INTERVAL_MILLIS;
            log.poll(now);
            writing = writing != null || host.stopRequested() ? writing : host.publish(file, text.get());
        }
        return dueAt + SLACK_MILLIS;
    }

    public boolean isIdle() {
        return writing == null;
    }

    private void await(Pending<Path> pending) {
        try {
            writing = pending.result() == null ? pending : null;
            if (writing == null && failing) {
                failing = false;
                log.good(file + " is written again.");
            }
        } catch (IOException e) {
            writing = null;
            failing = true;
            log.bad(ProblemKind.CANNOT_WRITE.with(file, Problem.of(e)), "Nothing else is affected.");
        }
    }
}
