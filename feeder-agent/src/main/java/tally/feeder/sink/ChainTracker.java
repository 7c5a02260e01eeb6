package tally.feeder.sink;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.MINUTE;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEnd;
import tally.feeder.limit.BoundedMap;
import tally.feeder.limit.FlapDetector;
import tally.feeder.wire.VerifiedBatch;

/** What the sink remembers of one feeder's chains: the newest batch of each of its recent boots, and what never came. */
final class ChainTracker {
    /** Several, so that replaying an earlier boot does not make the sink forget the present one. */
    private static final int MAX_BOOTS = 8;

    private final Map<Long, Chain> chains = new BoundedMap<>(MAX_BOOTS);
    /** A restart leaves a boot for good, but for a late batch or two. Only a clone keeps coming back to one. */
    private final FlapDetector returns = new FlapDetector(5 * MINUTE);

    private long latestBoot;
    /** The first batch that came while nothing was known of this feeder, so that what was lost before it could not be counted. */
    private ArchiveEnd.@Nullable Head first;

    private long missing;

    private static final class Chain {
        final LagEstimate lag = new LagEstimate();
        long sequence = -1;
        byte[] hash = new byte[0];
    }

    /**
     * Returns false for a duplicate. A feeder sends in order, so anything at or below the newest is one.
     *
     * @throws ProtocolException if the batch contradicts the chain
     */
    boolean extend(VerifiedBatch batch, long now) throws ProtocolException {
        boolean known = chains.containsKey(batch.boot());
        boolean firstEver = chains.isEmpty();
        Chain chain = chains.computeIfAbsent(batch.boot(), boot -> new Chain());
        long gap = batch.sequence() - chain.sequence - 1;
        if (gap == -1 && !Arrays.equals(batch.hash(), chain.hash)) {
            throw new ProtocolException("two different batches under one sequence number");
        } else if (known && gap < 0) {
            return false;
        } else if (known && gap == 0 && !batch.follows(chain.hash)) {
            throw new ProtocolException("a batch that does not follow its predecessor");
        }
        if (firstEver) {
            first = new ArchiveEnd.Head(batch.boot(), batch.sequence(), batch.hash());
        } else {
            count(known ? gap : batch.sequence());
        }
        if (known && batch.boot() != latestBoot) {
            returns.noteEvent(now);
        }
        latestBoot = batch.boot();
        chain.sequence = batch.sequence();
        chain.hash = batch.hash();
        return true;
    }

    /** Takes over what an earlier run has archived. Batches may have come before the disk answered. */
    void resume(List<ArchiveEnd.Head> heads) {
        long archivedUpTo = -1;
        for (ArchiveEnd.Head head : heads) {
            archivedUpTo = first != null && first.boot() == head.boot() ? head.sequence() : archivedUpTo;
            if (!chains.containsKey(head.boot()) && chains.size() < MAX_BOOTS) {
                Chain chain = new Chain();
                chain.sequence = head.sequence();
                chain.hash = head.hash();
                chains.put(head.boot(), chain);
            }
        }
        if (first != null && !heads.isEmpty()) {
            count(Math.max(0, first.sequence() - archivedUpTo - 1));
            first = null;
        }
    }

    /** Of a boot that has just been extended. */
    LagEstimate lagOf(long boot) {
        return requireNonNull(chains.get(boot)).lag;
    }

    /** Whether two chains are growing under this key. */
    boolean isCloned(long now) {
        returns.ends(now);
        return returns.isActive();
    }

    /** The batches that were sealed and never came. */
    long missing() {
        return missing;
    }

    private void count(long gap) {
        // The feeder chooses its sequence numbers, and must not be able to overflow the count.
        missing += Math.min(gap, Integer.MAX_VALUE);
    }
}
