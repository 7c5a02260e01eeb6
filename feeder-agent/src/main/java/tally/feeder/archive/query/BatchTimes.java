package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.SECOND;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/**
 * What is known of when one batch was heard, sealed and delivered. It is small, so it can wait for its receipt after
 * the batch itself has been handed over.
 */
final class BatchTimes {
    /** A batch that arrived within this time of the one that it states is on time. */
    private static final long MAX_ON_TIME_MILLIS = 30 * SECOND;

    /** The feeder's clock has jumped if it advanced this much more than a better clock. */
    private static final long MAX_DISAGREEMENT_MILLIS = 6 * SECOND;

    final long boot;
    final long sequence;
    final long epoch;
    final long statedMillis;

    /** This is the last reception's time by a declared counter, or -1. */
    long counterMillis;

    /**
     * Whether batches before this one in its file were not read, so that what seems lost may only lie outside the
     * selection.
     */
    final boolean followsUnread;

    /** The last reception was heard this long before the stated time, as later batches have shown. */
    long shiftMillis;

    /** Whether it is known by now if a receipt covers the batch. */
    boolean settled;

    /** This is the sink whose receipt covers the batch, if one does. */
    @Nullable
    PublicKey sink;

    /** By that receipt, the batch arrived this long after its stated time. */
    long delayMillis;

    BatchTimes(VerifiedBatch batch, long counterMillis, boolean followsUnread) {
        boot = batch.boot();
        sequence = batch.sequence();
        epoch = batch.epoch();
        statedMillis = batch.wallMillis();
        this.counterMillis = counterMillis;
        this.followsUnread = followsUnread;
    }

    /**
     * Returns the seconds by which the batch arrived late, or early if negative. It is 0 for one on time or without a
     * receipt.
     */
    long lateSeconds() {
        return Math.abs((double) delayMillis) > MAX_ON_TIME_MILLIS ? Math.round((double) delayMillis / SECOND) : 0;
    }

    /** Returns what must be added to the counter's time to get Unix time. */
    long offsetMillis() {
        return statedMillis - shiftMillis - counterMillis;
    }

    /**
     * Returns whether the feeder's clock jumped between this batch and the next of its chain. A mere silence is an
     * empty sky.
     */
    boolean jumpsTo(BatchTimes next) {
        double advance = (double) next.statedMillis - (double) statedMillis;
        if (advance < 0) {
            return true;
        } else if (counterMillis >= 0 && next.counterMillis > counterMillis && next.epoch == epoch) {
            return next.offsetMillis() - offsetMillis() > MAX_DISAGREEMENT_MILLIS;
        }
        return advance > MAX_DISAGREEMENT_MILLIS
                && sink != null
                && next.sink != null
                && delayMillis - next.delayMillis > MAX_DISAGREEMENT_MILLIS;
    }
}
