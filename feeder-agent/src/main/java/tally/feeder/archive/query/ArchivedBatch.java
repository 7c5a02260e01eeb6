package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.beast.Reception;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.Receipt;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/**
 * A batch that has verified, with the receiver info and the receipt that belong to it, and the times of its
 * receptions.
 */
public final class ArchivedBatch {
    /** Is shown receptions, each with its Unix time. */
    interface Visitor {
        void visit(Reception heard, long millis);
    }

    /** A batch is sealed no longer than this after its last reception, unless its source stalled. */
    private static final long MAX_OFFSET_CHANGE_MILLIS = 6 * SECOND;

    private final VerifiedBatch batch;
    private final ArchiveEntry.@Nullable Info info;
    private final Path file;
    private final long offset;
    private ReceptionAges ages;
    private final BatchTimes times;
    private long maxAgeMillis;
    private final long uatSpanMillis;
    private ArchiveEntry.@Nullable Arrival receipt;

    /** {@code lastInfo} is the last one before the batch in its file. It applies if it is of the same key and day. */
    ArchivedBatch(
            VerifiedBatch batch,
            ArchiveEntry.@Nullable Info lastInfo,
            Path file,
            long offset,
            boolean followsUnread,
            @Nullable ArchivedBatch previous) {
        this.batch = batch;
        this.file = file;
        this.offset = offset;
        boolean applies = lastInfo != null
                && lastInfo.info().key().equals(batch.key())
                && Math.abs((double) lastInfo.info().issuedMillis() - (double) batch.wallMillis()) <= DAY;
        info = applies ? lastInfo : null;
        ages = new ReceptionAges(batch, clock());
        times = new BatchTimes(batch, ages.hasDeclaredCounter() ? ages.lastCounterMillis() : -1, followsUnread);
        // A counter of an unknown kind may run at any rate, so it cannot date a reception before the previous batch.
        long gathered = previous != null && follows(previous) ? batch.wallMillis() - previous.batch.wallMillis() : 0;
        maxAgeMillis = Math.min(
                ages.spanMillis(false), ages.hasDeclaredCounter() ? Long.MAX_VALUE : Math.max(SECOND, gathered));
        uatSpanMillis = batch.count(true) > 0 ? ages.spanMillis(true) : 0;
    }

    VerifiedBatch batch() {
        return batch;
    }

    ArchiveEntry.@Nullable Info info() {
        return info;
    }

    ArchiveEntry.@Nullable Arrival receipt() {
        return receipt;
    }

    BatchTimes times() {
        return times;
    }

    ReceptionAges ages() {
        return ages;
    }

    Path file() {
        return file;
    }

    long offset() {
        return offset;
    }

    int clock() {
        return info == null ? ClockClass.UNKNOWN.number() : info.info().clock();
    }

    @Nullable
    Place place() {
        return info == null ? null : info.info().place();
    }

    boolean follows(ArchivedBatch other) {
        return batch.follows(other.batch.hash()) && batch.key().equals(other.batch.key());
    }

    boolean isNamedBy(Receipt other) {
        return other.boot() == batch.boot()
                && other.sequence() == batch.sequence()
                && other.feeder().equals(batch.key());
    }

    /** Takes the receipt that names this batch. Returns false if it was signed for other content. */
    boolean take(ArchiveEntry.Arrival arrival) {
        boolean fits = Arrays.equals(arrival.receipt().hash(), batch.hash());
        receipt = fits ? arrival : receipt;
        return fits;
    }

    /**
     * Reads the counters as GPS time, if they then lead up to those of a later batch that declares it. A feeder needs
     * ten seconds to recognise GPS time, and declares another clock until then.
     */
    void adoptGpsTime(ArchivedBatch later) {
        ReceptionAges asGps = new ReceptionAges(batch, ClockClass.RADARCAPE_GPS.number());
        if (asGps.isTimed()
                && Math.abs(batch.wallMillis() - asGps.lastCounterMillis() - later.times.offsetMillis())
                        <= MAX_OFFSET_CHANGE_MILLIS) {
            ages = asGps;
            maxAgeMillis = asGps.spanMillis(false);
            times.counterMillis = asGps.lastCounterMillis();
            times.shiftMillis = 0;
        }
    }

    /** Returns a time before which none of its receptions was heard. */
    long startMillis() {
        return batch.wallMillis() - Math.max(times.shiftMillis + maxAgeMillis, uatSpanMillis);
    }

    /** Visits the selected receptions in the order of the batch. */
    void forEach(Selection selection, Visitor visitor) {
        if (!isIn(selection)) {
            return;
        }
        int[] index = {0};
        batch.forEach(heard -> {
            long age = (long) ages.millisOf(heard, index[0]++);
            long millis = batch.wallMillis() - (heard.isUat() ? age : times.shiftMillis + Math.min(age, maxAgeMillis));
            if (selection.hasTime(millis) && selection.hasAircraft(heard)) {
                visitor.visit(heard, millis);
            }
        });
    }

    /** Returns whether the batch was sealed or had been begun in the selected time. */
    boolean isIn(Selection selection) {
        return selection.hasTime(batch.wallMillis())
                || (batch.wallMillis() >= selection.fromMillis() && startMillis() < selection.toMillis());
    }
}
