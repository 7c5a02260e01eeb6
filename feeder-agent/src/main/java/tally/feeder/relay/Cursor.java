package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.Arrays;
import tally.feeder.batch.Backlog;

/** One relay's place in the backlog, across sessions. Each batch is counted once: as sent, or as missed. */
final class Cursor {
    /** What was written this shortly before a session ended may not have arrived. */
    private static final long DOUBT_MILLIS = 5 * SECOND;

    private static final long MARK_MILLIS = 100;
    private static final int MARKS = (int) (DOUBT_MILLIS / MARK_MILLIS) + 2;

    private final Backlog backlog;

    // When recent batches were written. One mark stands for all in its tenth of a second.
    private final long[] markedAt = new long[MARKS];
    private final long[] markedSequence = new long[MARKS];
    private int mark;

    private long next;
    private boolean writing;
    private long receptionsOnceWritten;

    // The first batch that has been neither sent nor missed, and the receptions before it.
    private long settled;
    private long settledReceptions;

    private long sentBatches;
    private long missedBatches;
    private long missedReceptions;

    Cursor(Backlog backlog) {
        this.backlog = backlog;
        next = backlog.oldest();
        settled = next;
        settledReceptions = backlog.receptionsBefore(next);
        Arrays.fill(markedAt, LONG_AGO);
    }

    /** Skips what has left the backlog, and says whether any of it was never sent. */
    boolean skipExpired() {
        long oldest = backlog.oldest();
        if (writing || next >= oldest) {
            return false;
        }
        next = oldest;
        if (settled >= oldest) {
            return false;
        }
        missedBatches += oldest - settled;
        missedReceptions += backlog.receptionsBefore(oldest) - settledReceptions;
        settled = oldest;
        settledReceptions = backlog.receptionsBefore(oldest);
        return true;
    }

    boolean hasNext() {
        return next < backlog.next();
    }

    int nextLength() {
        return backlog.length(next);
    }

    /** Copies the next batch out. It stays the next one until {@link #written}. */
    void take(ByteBuffer into) {
        backlog.copy(next, into);
        writing = true;
        receptionsOnceWritten = backlog.receptionsBefore(next + 1);
    }

    /** All that was taken has been written. */
    void written(long now) {
        if (!writing) {
            return;
        }
        writing = false;
        if (now - markedAt[mark] >= MARK_MILLIS) {
            mark = (mark + 1) % MARKS;
            markedAt[mark] = now;
            markedSequence[mark] = next;
        }
        if (next++ == settled) {
            settled = next;
            settledReceptions = receptionsOnceWritten;
            sentBatches++;
        }
    }

    /** The session has ended: go back to what it may have swallowed. */
    void rewind(long now) {
        writing = false;
        for (int i = 0; i < MARKS; i++) {
            if (now - markedAt[i] < DOUBT_MILLIS + MARK_MILLIS) {
                next = Math.min(next, markedSequence[i]);
            }
        }
        Arrays.fill(markedAt, LONG_AGO);
    }

    /** How long the next batch has waited. */
    long lag(long now) {
        if (next < backlog.oldest()) {
            return Backlog.MAX_AGE_MILLIS;
        }
        return hasNext() ? now - backlog.sealedAt(next) : 0;
    }

    long sentBatches() {
        return sentBatches;
    }

    long missedBatches() {
        return missedBatches;
    }

    long missedReceptions() {
        return missedReceptions;
    }
}
