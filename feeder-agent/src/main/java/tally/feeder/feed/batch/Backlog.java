package tally.feeder.feed.batch;

import java.nio.ByteBuffer;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.Wire;

/**
 * The sealed batches that a relay may still be sent. It owns every batch; a relay holds only a sequence number.
 *
 * <p>Those of the last 30 seconds, within 4 MiB, are <i>fresh</i>, until every relay has surely read them. Older ones
 * are kept only while a relay that archives needs them.
 */
public final class Backlog {
    private static final int MAX_FRESH_BYTES = 4 << 20;

    // The index holds three longs for each batch. For the batch that is still to come, it already holds the first two.
    private static final int STARTS_AT = 0;
    private static final int RECEPTIONS_BEFORE = 8;
    private static final int SEALED_AT = 16;
    private static final int ENTRY_BYTES = 24;

    private final PagedQueue batches;
    private final PagedQueue index;
    private final long maxBytes;
    private long oldest;
    private long oldestFresh;
    private long next;
    private long neededFrom = Long.MAX_VALUE;
    private long unreadFrom;

    /** Batches that are no longer fresh are kept while all fit into {@code maxBytes}, and into 32 MiB. */
    public Backlog(Host host, long maxBytes) {
        this.maxBytes = Math.min(Wire.ARCHIVING_BURST, maxBytes);
        int capacity = Wire.ARCHIVING_BURST + Wire.MAX_BATCH_BYTES;
        batches = new PagedQueue(host, capacity);
        index = new PagedQueue(host, (capacity / Wire.BATCH_OVERHEAD + 2) * ENTRY_BYTES);
        index.addLong(0);
        index.addLong(0);
    }

    /** Returns the sequence of the oldest batch, or {@link #next()} if there is none. */
    public long oldest() {
        return oldest;
    }

    /** Returns the sequence of the oldest fresh batch, or {@link #next()} if there is none. */
    public long oldestFresh() {
        return oldestFresh;
    }

    /** Returns the sequence that the next batch will have. */
    public long next() {
        return next;
    }

    public int length(long sequence) {
        return (int) (bytesBefore(sequence + 1) - bytesBefore(sequence));
    }

    public long sealedAt(long sequence) {
        return index.getLong(sequence * ENTRY_BYTES + SEALED_AT);
    }

    /** Returns the bytes of all batches before this one, for any sequence from oldest to next. */
    public long bytesBefore(long sequence) {
        return index.getLong(sequence * ENTRY_BYTES + STARTS_AT);
    }

    /** Returns the receptions in all batches before this one, for any sequence from oldest to next. */
    public long receptionsBefore(long sequence) {
        return index.getLong(sequence * ENTRY_BYTES + RECEPTIONS_BEFORE);
    }

    /** Returns what all batches so far take in one relay's stream. */
    public long streamBytes() {
        return batches.end() + next * Wire.MESSAGE_OVERHEAD;
    }

    public void copy(long sequence, ByteBuffer into) {
        batches.copy(bytesBefore(sequence), bytesBefore(sequence + 1), into);
    }

    /** Keeps what the relays still need, and lets go of what all of them have surely read. */
    void retain(Feedback feedback) {
        neededFrom = feedback.keepFrom;
        unreadFrom = feedback.unreadFrom;
    }

    void expire(long now) {
        while (oldestFresh < next
                && (oldestFresh < unreadFrom
                        || now - sealedAt(oldestFresh) >= Timers.MAX_BATCH_AGE_MILLIS
                        || bytesFrom(oldestFresh) > MAX_FRESH_BYTES)) {
            oldestFresh++;
        }
        oldest = Math.max(oldest, Math.min(oldestFresh, neededFrom));
        while (oldest < oldestFresh && bytesFrom(oldest) > maxBytes) {
            oldest++;
        }
        batches.discardBefore(bytesBefore(oldest));
        index.discardBefore(oldest * ENTRY_BYTES);
    }

    void append(ByteBuffer batch, int receptions, long sealedAt) {
        batches.add(batch);
        index.addLong(sealedAt);
        index.addLong(batches.end());
        index.addLong(receptionsBefore(next++) + receptions);
        expire(sealedAt);
    }

    private long bytesFrom(long sequence) {
        return batches.end() - bytesBefore(sequence);
    }
}
