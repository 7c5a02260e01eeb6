package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import tally.feeder.feed.batch.Backlog;
import tally.feeder.feed.thinning.UplinkCost;

/**
 * One relay's way through the backlog, across sessions. Each batch is counted in exactly one way: sent once the relay's
 * machine has acknowledged its last byte, missed once it is neither in the backlog nor on its way, and else waiting.
 */
final class BacklogCursor {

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

    /** Whether the relay archives, and is therefore also sent batches that are no longer fresh. */
    private enum Archiving {
        /** The owner has named the relay, and it has not answered yet. Old batches are kept in case it archives. */
        UNKNOWN,
        YES,
        NO
    }

    private final Backlog backlog;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private final Deque<InFlight> spare = new ArrayDeque<>();
    private final RecentlyAcknowledged recent = new RecentlyAcknowledged();
    private Archiving archiving;
    /** No batch before this sequence is sent, so that a batch that was given up once is never offered again. */
    private long oldestSendable;

    private long next;
    private int bytesInFlight;
    // These are the first batch that is neither sent nor missed, and the number of receptions before it.
    private long firstWaiting;
    private long receptionsBeforeWaiting;
    private long sentBatches;
    private long sentReceptions;
    private long missedBatches;
    private long missedReceptions;

    BacklogCursor(Backlog backlog, boolean named) {
        archiving = named ? Archiving.UNKNOWN : Archiving.NO;
        this.backlog = backlog;
        next = backlog.oldestFresh();
        oldestSendable = next;
        firstWaiting = next;
        receptionsBeforeWaiting = backlog.receptionsBefore(next);
    }

    /** Returns whether the relay is also sent what is no longer fresh. */
    boolean archives() {
        return archiving == Archiving.YES;
    }

    /** Returns whether batches that are no longer fresh are kept for the relay. */
    boolean keepsOldBatches() {
        return archiving != Archiving.NO;
    }

    void setArchives(boolean value) {
        archiving = value ? Archiving.YES : Archiving.NO;
        skipExpired();
    }

    void skipExpired() {
        oldestSendable = Math.max(oldestSendable, keepsOldBatches() ? backlog.oldest() : backlog.oldestFresh());
        next = Math.max(next, oldestSendable);
        if (inFlight.isEmpty()) {
            missUpTo(oldestSendable, backlog.receptionsBefore(oldestSendable));
        }
    }

    /** Gives up all that has not been written. */
    void skipToNewest() {
        oldestSendable = backlog.next();
        skipExpired();
    }

    /** Returns the oldest batch that a new session might have to be sent. */
    long neededFrom(long now) {
        return Math.min(unread(now), inFlight.isEmpty() ? next : inFlight.element().sequence);
    }

    /** Returns what the batches that are not yet written will cost on the uplink. */
    long owedBytes() {
        return UplinkCost.ofBatches(
                backlog.next() - next, backlog.bytesBefore(backlog.next()) - backlog.bytesBefore(next));
    }

    boolean isNextFresh() {
        return next >= backlog.oldestFresh();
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

    /** Moves past the next batch, which has been queued and ends at this byte of the connection's stream. */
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
            recent.add(batch.sequence, now);
            if (batch.sequence >= firstWaiting) {
                missUpTo(batch.sequence, batch.receptionsBefore);
                sentBatches++;
                sentReceptions += batch.receptionsAfter - batch.receptionsBefore;
                firstWaiting++;
                receptionsBeforeWaiting = batch.receptionsAfter;
            }
        }
    }

    /** Goes back to the first batch that the relay may lack, because the session has ended. */
    void rewind(long now) {
        inFlight.clear();
        bytesInFlight = 0;
        next = unread(now);
        skipExpired();
    }

    int bytesInFlight() {
        return bytesInFlight;
    }

    /** Returns when the oldest batch that is on its way was written, or NEVER if there is none. */
    long inFlightWrittenAt() {
        return inFlight.isEmpty() ? NEVER : inFlight.element().writtenAt;
    }

    /** Returns when the oldest batch that is on its way was sealed, or NEVER if there is none. */
    long inFlightSealedAt() {
        return inFlight.isEmpty() ? NEVER : inFlight.element().sealedAt;
    }

    /** Returns how long ago the oldest waiting batch was sealed. */
    long lag(long now) {
        if (firstWaiting < oldestSendable) {
            return now - Math.min(now, inFlightSealedAt());
        }
        return firstWaiting < backlog.next() ? now - backlog.sealedAt(firstWaiting) : 0;
    }

    long missedBatches() {
        return missedBatches;
    }

    long missedReceptions() {
        return missedReceptions;
    }

    long sentBatches() {
        return sentBatches;
    }

    long sentReceptions() {
        return sentReceptions;
    }

    long waitingBatches() {
        return backlog.next() - firstWaiting;
    }

    long waitingReceptions() {
        return backlog.receptionsBefore(backlog.next()) - receptionsBeforeWaiting;
    }

    private void missUpTo(long sequence, long receptionsBefore) {
        if (sequence > firstWaiting) {
            missedBatches += sequence - firstWaiting;
            missedReceptions += receptionsBefore - receptionsBeforeWaiting;
            firstWaiting = sequence;
            receptionsBeforeWaiting = receptionsBefore;
        }
    }

    private long unread(long now) {
        return Math.min(Math.min(next, firstWaiting), recent.first(now));
    }
}
