package tally.feeder.archive.store;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Receipt;

/**
 * Decides which of one feeder's batches get a receipt. A receipt covers the batches before its own, so most need none.
 */
final class ReceiptSchedule {
    /** No batch waits longer for a receipt that covers it, which makes one a minute at least. */
    private static final long MAX_WAIT_MILLIS = 55 * SECOND;

    /** Batches share a receipt only while their delays differ by less than this. */
    private static final long MAX_DRIFT_MILLIS = 5 * SECOND;

    private final Identity sink;

    /**
     * This is the unsigned receipt for the batch that was written last, or null if the file has none yet. The batch
     * itself is not kept, because that would cost up to 64 KiB for each feeder.
     */
    private @Nullable Receipt last;

    private long lastDelayMillis;
    private long receiptedDelayMillis;

    // These say when the oldest batch without a receipt arrived: by the writer's steady clock, and by the calendar.
    private long waitingSince = NEVER;
    private long waitingSinceMillis;

    ReceiptSchedule(Identity sink) {
        this.sink = sink;
    }

    /**
     * Returns whether this batch needs a receipt of its own, because it begins a file or a chain or has another delay.
     */
    boolean isBreak(ArchiveTask.AddBatch next) {
        return last == null
                || !next.batch().follows(last.hash())
                || Math.abs((double) delayOf(next) - (double) receiptedDelayMillis) >= MAX_DRIFT_MILLIS;
    }

    /** Returns whether the batches so far need their receipt before this one is written. */
    boolean isDueBefore(ArchiveTask.AddBatch next) {
        return isBreak(next) || next.arrivedMillis() - waitingSinceMillis >= MAX_WAIT_MILLIS;
    }

    boolean isDue(long now) {
        return now - MAX_WAIT_MILLIS >= waitingSince;
    }

    void written(ArchiveTask.AddBatch batch, long now) {
        last = Receipt.of(sink.publicKey(), batch.batch(), batch.arrivedMillis());
        lastDelayMillis = delayOf(batch);
        if (waitingSince == NEVER) {
            waitingSince = now;
            waitingSinceMillis = batch.arrivedMillis();
        }
    }

    /** Signs the receipt for the last batch. Returns null if that batch has one already. */
    byte @Nullable [] take() {
        if (last == null || waitingSince == NEVER) {
            return null;
        }
        waitingSince = NEVER;
        receiptedDelayMillis = lastDelayMillis;
        return last.sign(sink);
    }

    void fileClosed() {
        last = null;
        waitingSince = NEVER;
    }

    private static long delayOf(ArchiveTask.AddBatch each) {
        return each.arrivedMillis() - each.batch().wallMillis();
    }
}
