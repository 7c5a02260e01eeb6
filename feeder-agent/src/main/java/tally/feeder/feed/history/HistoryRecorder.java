package tally.feeder.feed.history;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.UnsetClock;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.loop.Pending;

/** Counts the running feeder into its history, and stores that hourly and at a stop. */
public final class HistoryRecorder implements Part {
    private static final long SAMPLE_MILLIS = MINUTE;

    /** A clock that is past 2200-01-01 is taken to be wrong. */
    private static final long LATEST_WALL_MILLIS = 7_258_118_400_000L;

    /** The process has promised to be gone 3 s after SIGTERM, and the relays may have used two of those seconds. */
    private static final long STOP_TIMEOUT_MILLIS = 600;

    private final Host host;
    private final Path file;
    private final Supplier<FeederStatus> statuses;
    private final RateLimitedLog log;
    private final long startedAt;
    /** The history without what the present counter holds. */
    private History earlier;

    private DayCounter counter;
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
        counter = new DayCounter(Day.UNDATED, null);
        sampleAt = startedAt + SAMPLE_MILLIS;
        saveAt = startedAt + HOUR;
    }

    /** Returns no deadline, because the loop wakes for each second's batch anyway. */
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

    /** Returns the history up to this moment. */
    public History history() {
        return upToNow().dated();
    }

    public void stop() {
        saveAt = LONG_AGO;
        new EventLoop(host, this).runUntil(() -> saving == null && saveAt != LONG_AGO, STOP_TIMEOUT_MILLIS);
    }

    private History upToNow() {
        sample();
        return earlier.plus(counter.total());
    }

    /**
     * Counts the present status. Call it just before the feeder stops too, because a stopped feeder's status does not
     * show how it ran.
     */
    public void sample() {
        sampleAt = host.now() + SAMPLE_MILLIS;
        counter.sample(statuses.get());
        String today = today();
        if (!today.equals(counter.day())) {
            earlier = earlier.plus(counter.total());
            earlier = today.equals(Day.UNDATED) ? earlier : earlier.datedAs(today);
            counter = counter.next(today);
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
