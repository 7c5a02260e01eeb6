package tally.feeder.batch;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import tally.feeder.limit.Timers;

/**
 * The batches of the last 30 seconds, within 4 MiB. It owns every batch; a relay holds only a sequence number.
 *
 * <p>The batches lie end to end on pages that are made when first needed and then reused for ever, so a quiet site
 * never touches the memory that a busy one needs.
 */
public final class Backlog {

    public static final int CAPACITY_BYTES = 4 << 20;

    private static final int PAGE_BYTES = 16 << 10;
    private static final int PAGES = CAPACITY_BYTES / PAGE_BYTES;

    /** Above one a second, plus the 64 full batches that fit, plus every change of epoch. */
    private static final int MAX_BATCHES = 255;

    private final byte[][] pages = new byte[PAGES][];
    private final Deque<byte[]> spare = new ArrayDeque<>(PAGES);

    // By sequence, with one more entry for the batch that is still to come.
    private final long[] startsAt = new long[MAX_BATCHES + 1];
    private final long[] receptionsBefore = new long[MAX_BATCHES + 1];
    private final long[] sealedAt = new long[MAX_BATCHES + 1];

    private long oldest;
    private long next;

    /** The sequence of the oldest batch, or {@link #next()} if there is none. */
    public long oldest() {
        return oldest;
    }

    /** The sequence that the next batch will have. */
    public long next() {
        return next;
    }

    public int length(long sequence) {
        return (int) (startsAt[slot(sequence + 1)] - startsAt[slot(sequence)]);
    }

    public long sealedAt(long sequence) {
        return sealedAt[slot(sequence)];
    }

    /** The receptions in all batches before this one, for any sequence from oldest to next. */
    public long receptionsBefore(long sequence) {
        return receptionsBefore[slot(sequence)];
    }

    public void copy(long sequence, ByteBuffer into) {
        long end = startsAt[slot(sequence + 1)];
        for (long at = startsAt[slot(sequence)]; at < end; ) {
            int offset = (int) (at % PAGE_BYTES);
            int count = (int) Math.min(PAGE_BYTES - offset, end - at);
            into.put(pages[pageOf(at)], offset, count);
            at += count;
        }
    }

    public void expire(long now) {
        while (oldest < next && now - sealedAt(oldest) >= Timers.MAX_BATCH_AGE_MILLIS) {
            evict();
        }
    }

    void append(ByteBuffer batch, int receptions, long now) {
        long at = startsAt[slot(next)];
        long end = at + batch.remaining();
        while (next - oldest == MAX_BATCHES || end - firstPageStart() > CAPACITY_BYTES) {
            evict();
        }
        while (batch.hasRemaining()) {
            int offset = (int) (at % PAGE_BYTES);
            if (offset == 0) {
                pages[pageOf(at)] = spare.isEmpty() ? new byte[PAGE_BYTES] : spare.pop();
            }
            int count = Math.min(PAGE_BYTES - offset, batch.remaining());
            batch.get(pages[pageOf(at)], offset, count);
            at += count;
        }
        sealedAt[slot(next)] = now;
        startsAt[slot(next + 1)] = end;
        receptionsBefore[slot(next + 1)] = receptionsBefore(next) + receptions;
        next++;
    }

    private void evict() {
        long page = firstPageStart();
        oldest++;
        for (; page < firstPageStart(); page += PAGE_BYTES) {
            spare.push(pages[pageOf(page)]);
        }
    }

    private long firstPageStart() {
        return startsAt[slot(oldest)] / PAGE_BYTES * PAGE_BYTES;
    }

    private static int pageOf(long position) {
        return (int) (position / PAGE_BYTES % PAGES);
    }

    private static int slot(long sequence) {
        return (int) (sequence % (MAX_BATCHES + 1));
    }
}
