package tally.feeder.verify;

import static tally.feeder.limit.Millis.DAY;

import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEntry;
import tally.feeder.beast.Reception;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/** A batch that has verified and fits its chain, and the receptions in it that were asked for. */
public final class ArchivedBatch {
    /** Is shown receptions, each with its Unix time. */
    interface Visitor {
        void visit(Reception heard, long millis);
    }

    private final VerifiedBatch batch;
    private final ArchiveEntry.@Nullable Info info;
    private final Selection selection;
    private @Nullable ReceptionAges ages;

    /** {@code before} is the last receiver info before it in its file. It applies if it is of the same key and day. */
    ArchivedBatch(VerifiedBatch batch, ArchiveEntry.@Nullable Info before, Selection selection) {
        this.batch = batch;
        this.selection = selection;
        boolean applies = before != null
                && before.info().key().equals(batch.key())
                && Math.abs((double) before.info().issuedMillis() - (double) batch.wallMillis()) <= DAY;
        info = applies ? before : null;
    }

    VerifiedBatch batch() {
        return batch;
    }

    ArchiveEntry.@Nullable Info info() {
        return info;
    }

    @Nullable
    Place place() {
        return info == null ? null : info.info().place();
    }

    /** None of its receptions is earlier. */
    long startMillis() {
        return batch.wallMillis() - ages().spanMillis();
    }

    /** In the order of the batch. */
    void forEachSelected(Visitor visitor) {
        int[] index = {0};
        batch.forEach(heard -> {
            long millis = batch.wallMillis() - (long) ages().millisOf(heard, index[0]++);
            if (selection.hasTime(millis) && selection.hasAircraft(heard)) {
                visitor.visit(heard, millis);
            }
        });
    }

    /** Whether it was sealed or had been begun in the selected time. */
    boolean isInSelectedTime() {
        return selection.hasTime(batch.wallMillis())
                || (batch.wallMillis() >= selection.fromMillis() && startMillis() < selection.toMillis());
    }

    boolean holdsSelection() {
        boolean[] found = {selection.aircraft().isEmpty()};
        if (!found[0]) {
            forEachSelected((heard, millis) -> found[0] = true);
        }
        return found[0];
    }

    private ReceptionAges ages() {
        if (ages == null) {
            ages = new ReceptionAges(
                    batch,
                    info == null ? ClockClass.UNKNOWN.number() : info.info().clock());
        }
        return ages;
    }
}
