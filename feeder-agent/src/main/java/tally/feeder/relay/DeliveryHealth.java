package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;

import org.jspecify.annotations.Nullable;
import tally.feeder.limit.Timers;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.StateLog;

/** Judges whether an open session keeps up, and logs each turn for the worse or the better. */
final class DeliveryHealth {

    private final StateLog log;
    private final Cursor cursor;
    private @Nullable Problem problem;
    private long missedBatches;
    private long missedAt = LONG_AGO;
    private long missedLogged;

    DeliveryHealth(StateLog log, Cursor cursor) {
        this.log = log;
        this.cursor = cursor;
    }

    /** Why the open session is behind, or null. */
    @Nullable
    Problem problem() {
        return problem;
    }

    void opened(long now) {
        long lag = cursor.lag(now);
        missedBatches = cursor.missedBatches();
        missedAt = LONG_AGO;
        problem = lag > Timers.BEHIND_MILLIS ? ProblemKind.CATCHING_UP.with() : null;
        log.good(
                "connected" + misses() + (problem == null ? "." : "; " + Format.duration(lag) + " of backlog follow."));
    }

    void review(Session session, long now) {
        if (cursor.missedBatches() != missedBatches) {
            missedBatches = cursor.missedBatches();
            missedAt = now;
        }
        long stalled = now - session.acknowledgedAt();
        // A short backlog, at a high ceiling, loses batches before any is five seconds old.
        boolean missing = now - missedAt < Timers.BEHIND_MILLIS;
        if (!missing
                && Math.max(stalled, cursor.lag(now))
                        <= (problem == null ? Timers.BEHIND_MILLIS : Timers.CAUGHT_UP_MILLIS)) {
            if (problem != null) {
                log.good("caught up" + misses() + ".");
            }
            problem = null;
        } else if (problem == null || (missing && problem.kind() != ProblemKind.TOO_SLOW)) {
            problem = stalled >= Timers.PROBABLY_DOWN_MILLIS
                    ? ProblemKind.NOT_ACKNOWLEDGED.with(Format.duration(Timers.PROBABLY_DOWN_MILLIS))
                    : ProblemKind.TOO_SLOW.with();
            log.bad(
                    problem,
                    cursor.archives()
                            ? "It archives, so it misses only what overflows the backlog."
                            : "It misses what waits for " + Format.duration(Timers.MAX_BATCH_AGE_MILLIS) + ".");
        }
    }

    private String misses() {
        long missed = cursor.missedReceptions() - missedLogged;
        missedLogged += missed;
        return missed == 0 ? "" : "; it missed " + Format.count(missed) + " receptions meanwhile";
    }
}
