package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import tally.feeder.batch.Backlog;
import tally.feeder.limit.Timers;

/**
 * One relay's way through the backlog, across sessions. Each batch is counted in exactly one way: sent once the relay's
 * machine has acknowledged its last byte, missed once it is neither in the backlog nor on its way, and else waiting.
 */
final class Cursor {

    /** More than the backlog holds. */
    private static final int SLOTS = 256;

    /** A batch that was written and is not acknowledged yet. It may have left the backlog meanwhile. */
    private static final class InFlight {
        long sequence;
        long endsAtByte;
        int length;
        long sealedAt;
        long writtenAt;
        long receptionsBefore;
        long receptionsAfter;
    }

    private final Backlog backlog;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private final Deque<InFlight> spare = new ArrayDeque<>();
    /** By sequence. */
    private final long[] acknowledgedAt = new long[SLOTS];

    private long next;
    private int bytesInFlight;
    // The first batch that is neither sent nor missed, and the receptions before it.
    private long settled;
    private long settledReceptions;
    private long sentBatches;
    private long sentReceptions;
    private long missedBatches;
    private long missedReceptions;

    Cursor(Backlog backlog) {
        this.backlog = backlog;
        next = backlog.oldest();
        settled = next;
        settledReceptions = backlog.receptionsBefore(next);
    }

    void skipExpired() {
        next = Math.max(next, backlog.oldest());
        if (inFlight.isEmpty()) {
            missUpTo(backlog.oldest(), backlog.receptionsBefore(backlog.oldest()));
        }
    }

    boolean hasNext() {
        return next < backlog.next();
    }

    int nextLength() {
        return backlog.length(next);
    }

    long nextSealedAt() {
        return backlog.sealedAt(next);
    }

    void copyNext(ByteBuffer into) {
        backlog.copy(next, into);
    }

    /** The next batch has been queued, and ends at this byte of the connection's stream. */
    void advance(long endsAtByte, long now) {
        InFlight batch = spare.isEmpty() ? new InFlight() : spare.pop();
        batch.sequence = next;
        batch.endsAtByte = endsAtByte;
        batch.length = nextLength();
        batch.sealedAt = nextSealedAt();
        batch.writtenAt = now;
        batch.receptionsBefore = backlog.receptionsBefore(next);
        batch.receptionsAfter = backlog.receptionsBefore(++next);
        bytesInFlight += batch.length;
        inFlight.add(batch);
    }

    void acknowledge(long bytes, long now) {
        while (!inFlight.isEmpty() && inFlight.element().endsAtByte <= bytes) {
            InFlight batch = inFlight.remove();
            spare.push(batch);
            bytesInFlight -= batch.length;
            acknowledgedAt[slot(batch.sequence)] = now;
            if (batch.sequence >= settled) {
                missUpTo(batch.sequence, batch.receptionsBefore);
                sentBatches++;
                sentReceptions += batch.receptionsAfter - batch.receptionsBefore;
                settled++;
                settledReceptions = batch.receptionsAfter;
            }
        }
    }

    /** The session has ended: go back to the first batch that the relay may lack. */
    void rewind(long now) {
        inFlight.clear();
        bytesInFlight = 0;
        long first = Math.min(next, settled);
        for (long sequence = settled - 1; sequence >= backlog.oldest(); sequence--) {
            first = now - acknowledgedAt[slot(sequence)] <= Timers.UNREAD_MILLIS ? Math.min(first, sequence) : first;
        }
        next = first;
        skipExpired();
    }

    int bytesInFlight() {
        return bytesInFlight;
    }

    /** Of the oldest batch that is on its way, or NEVER. */
    long inFlightWrittenAt() {
        return inFlight.isEmpty() ? NEVER : inFlight.element().writtenAt;
    }

    /** Of the oldest batch that is on its way, or NEVER. */
    long inFlightSealedAt() {
        return inFlight.isEmpty() ? NEVER : inFlight.element().sealedAt;
    }

    /** How long ago the oldest waiting batch was sealed. */
    long lag(long now) {
        if (settled < backlog.oldest()) {
            return now - Math.min(now, inFlightSealedAt());
        }
        return settled < backlog.next() ? now - backlog.sealedAt(settled) : 0;
    }

    long missedBatches() {
        return missedBatches;
    }

    RelayReport.Count sent() {
        return new RelayReport.Count(sentBatches, sentReceptions);
    }

    RelayReport.Count missed() {
        return new RelayReport.Count(missedBatches, missedReceptions);
    }

    RelayReport.Count waiting() {
        return new RelayReport.Count(
                backlog.next() - settled, backlog.receptionsBefore(backlog.next()) - settledReceptions);
    }

    private void missUpTo(long sequence, long receptionsBefore) {
        if (sequence > settled) {
            missedBatches += sequence - settled;
            missedReceptions += receptionsBefore - settledReceptions;
            settled = sequence;
            settledReceptions = receptionsBefore;
        }
    }

    private static int slot(long sequence) {
        return (int) (sequence % SLOTS);
    }
}
