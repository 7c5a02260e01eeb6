package tally.feeder.verify;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/** Adds up one feeder's batches. */
final class FeederTotals {
    private long batches;
    private long receptions;
    private long dropped;
    private long firstMillis = Long.MAX_VALUE;
    private long lastMillis = Long.MIN_VALUE;
    /** The one that states the latest time. */
    private @Nullable ReceiverInfo info;

    private boolean placeChanged;

    void add(ArchivedBatch archived) {
        VerifiedBatch batch = archived.batch();
        batches++;
        receptions += batch.count();
        dropped += batch.dropped();
        firstMillis = Math.min(firstMillis, batch.wallMillis());
        lastMillis = Math.max(lastMillis, batch.wallMillis());
        if (archived.info() != null) {
            ReceiverInfo stated = archived.info().info();
            placeChanged |= info != null && !Objects.equals(info.place(), stated.place());
            info = info != null && info.issuedMillis() > stated.issuedMillis() ? info : stated;
        }
    }

    VerifyReport.Feeder report(PublicKey key, ChainIndex.Counts chains) {
        return new VerifyReport.Feeder(
                key,
                info == null ? null : info.place(),
                info == null ? null : ClockClass.labelOf(info.clock()),
                info == null ? null : Format.printable(info.software()),
                placeChanged,
                chains.boots,
                firstMillis,
                lastMillis,
                batches,
                receptions,
                dropped,
                chains.missingBatches,
                chains.repeatedBatches);
    }
}
