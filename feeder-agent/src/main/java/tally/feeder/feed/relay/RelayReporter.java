package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;

import org.jspecify.annotations.Nullable;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.runtime.Millis;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.net.Timers;

/** Tells the owner how one relay is doing, in the journal and in its status. */
final class RelayReporter {
    private final StateLog log;
    private final BacklogCursor cursor;

    /** Why the open session is behind, or null if it keeps up. */
    private @Nullable Problem behind;

    private @Nullable Problem lastError;
    private long lastErrorAt;
    private long missedBatches;
    private long missedAt = LONG_AGO;
    private long missedLogged;
    private boolean keptOldBatches;

    RelayReporter(StateLog log, BacklogCursor cursor) {
        this.log = log;
        this.cursor = cursor;
    }

    void poll(long now) {
        log.poll(now);
    }

    void opened(long now) {
        long lag = cursor.lag(now);
        missedBatches = cursor.missedBatches();
        keptOldBatches = cursor.keepsOldBatches();
        missedAt = LONG_AGO;
        behind = lag > Timers.BEHIND_MILLIS ? ProblemKind.CATCHING_UP.with() : null;
        log.good("connected" + misses() + (behind == null ? "." : "; " + Format.duration(lag) + " of backlog follow."));
    }

    /** Judges whether the open session keeps up, and logs each turn for the worse or the better. */
    void review(Session session, long now) {
        // What was kept in case the relay archives, and is now given up, says nothing about this session's speed.
        if (cursor.missedBatches() != missedBatches && keptOldBatches == cursor.keepsOldBatches()) {
            missedAt = now;
        }
        missedBatches = cursor.missedBatches();
        keptOldBatches = cursor.keepsOldBatches();
        long stalled = now - session.acknowledgedAt();
        // At a high ceiling the backlog is short, and loses batches before any is five seconds old.
        boolean missing = now - missedAt < Timers.BEHIND_MILLIS;
        long allowedLag = behind == null ? Timers.BEHIND_MILLIS : Timers.CAUGHT_UP_MILLIS;
        if (!missing && Math.max(stalled, cursor.lag(now)) <= allowedLag) {
            if (behind != null) {
                log.good("caught up" + misses() + ".");
            }
            behind = null;
        } else if (behind == null || (missing && behind.kind() != ProblemKind.TOO_SLOW)) {
            behind = stalled >= Timers.PROBABLY_DOWN_MILLIS
                    ? ProblemKind.NOT_ACKNOWLEDGED.with(Format.duration(Timers.PROBABLY_DOWN_MILLIS))
                    : ProblemKind.TOO_SLOW.with();
            log.bad(
                    behind,
                    cursor.archives()
                            ? "It archives, so it misses only what overflows the backlog."
                            : "It misses what waits for " + Format.duration(Timers.MAX_BATCH_AGE_MILLIS) + ".");
        }
    }

    /** Remembers an error for the status, without a line in the journal. */
    void noteError(Problem problem, long now) {
        lastError = problem;
        lastErrorAt = now;
    }

    void failed(Problem problem, String consequence, long now) {
        noteError(problem, now);
        log.bad(problem, consequence);
    }

    /** {@code dialAt} matters only without a session. It is NEVER once the feeder has stopped. */
    RelayStatus status(ChosenRelay choice, @Nullable Session session, long dialAt, long bytesSent, long now) {
        RelayStatus.State state = behind != null ? RelayStatus.State.BEHIND : RelayStatus.State.FEEDING;
        if (session == null) {
            state = now >= dialAt ? RelayStatus.State.CONNECTING : RelayStatus.State.WAITING;
        } else if (now - session.heardAt() > Timers.SILENT_MILLIS) {
            state = RelayStatus.State.SILENT;
        }
        return new RelayStatus(
                choice.relay().endpoint().toString(),
                choice.relay().key(),
                choice.isNamed(),
                state,
                session != null ? behind : lastError,
                lastError == null ? null : lastError.text(),
                lastError == null ? null : Long.valueOf(Millis.toSeconds(now - lastErrorAt)),
                state == RelayStatus.State.WAITING && dialAt != NEVER
                        ? Long.valueOf(Millis.toSeconds(dialAt - now))
                        : null,
                bytesSent,
                cursor.sentBatches(),
                cursor.sentReceptions(),
                cursor.missedBatches(),
                cursor.missedReceptions(),
                cursor.waitingBatches(),
                cursor.waitingReceptions());
    }

    private String misses() {
        long missed = cursor.missedReceptions() - missedLogged;
        missedLogged += missed;
        return missed == 0 ? "" : "; it missed " + Format.count(missed) + " receptions meanwhile";
    }
}
