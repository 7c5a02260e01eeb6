package tally.feeder.history;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.UnsetClock;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Host;
import tally.feeder.loop.Part;
import tally.feeder.loop.Pending;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.status.FeederStatus;

/** Counts the running feeder into its history, and stores that hourly and at a stop. */
public final class HistoryRecorder implements Part {
    private static final long SAMPLE_MILLIS = MINUTE;

    /** 2200-01-01. */
    private static final long LATEST_WALL_MILLIS = 7_258_118_400_000L;

    /** The process has promised to be gone 3 s after SIGTERM, and its relays have had two of them. */
    private static final long STOP_TIMEOUT_MILLIS = 600;

    private final Host host;
    private final Path file;
    private final Supplier<FeederStatus> statuses;
    private final RateLimitedLog log;
    private final long startedAt;
    /** Without the present stretch. */
    private History earlier;

    private Stretch stretch;
    private long sampleAt;
    private long saveAt;
    private @Nullable Pending<Path> saving;

    public HistoryRecorder(Host host, Path file, History stored, Supplier<FeederStatus> statuses) {
        this.host = host;
        this.file = file;
        this.statuses = statuses;
        earlier = stored;
        log = new RateLimitedLog(host);
        startedAt = host.now();
        stretch = new Stretch(Day.UNDATED, null);
        sampleAt = startedAt + SAMPLE_MILLIS;
        saveAt = startedAt + HOUR;
    }

    /** Returns no deadline: it rides on the wake-up for each second's batch. */
    @Override
    public long poll(long now) {
        if (saving != null) {
            awaitSave(saving);
        } else if (now >= saveAt) {
            saveAt = now + HOUR;
            saving = host.save(file, upToNow().toFile());
        } else if (now >= sampleAt) {
            sample();
        }
        return NEVER;
    }

    /** With today. */
    public History history() {
        return upToNow().dated();
    }

    public void stop() {
        saveAt = LONG_AGO;
        new EventLoop(host, this).runUntil(() -> saving == null && saveAt != LONG_AGO, STOP_TIMEOUT_MILLIS);
    }

    private History upToNow() {
        sample();
        return earlier.plus(stretch.total());
    }

    /** Also for just before the feeder stops, whose last state is not how it has been running. */
    public void sample() {
        sampleAt = host.now() + SAMPLE_MILLIS;
        stretch.sample(statuses.get());
        String today = today();
        if (!today.equals(stretch.day())) {
            earlier = earlier.plus(stretch.total());
            earlier = today.equals(Day.UNDATED) ? earlier : earlier.datedAs(today);
            stretch = stretch.next(today);
        }
    }

    private String today() {
        long wall = host.wallMillis();
        return wall >= LATEST_WALL_MILLIS || UnsetClock.shows(wall, host.now() - startedAt, earlier.lastDayMillis())
                ? Day.UNDATED
                : LocalDate.ofEpochDay(wall / DAY).toString();
    }

    private void awaitSave(Pending<Path> pending) {
        try {
            saving = pending.result() == null ? pending : null;
        } catch (IOException e) {
            saving = null;
            log.trouble(ProblemKind.CANNOT_WRITE.with(file, Problem.of(e)), "Feeding goes on; next try in an hour.");
        }
    }
}
