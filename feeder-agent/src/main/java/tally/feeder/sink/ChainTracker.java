package tally.feeder.sink;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.MINUTE;

import java.net.ProtocolException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.FlapDetector;
import tally.feeder.sink.live.LagEstimate;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.VerifiedBatch;

/**
 * What the sink remembers of one feeder's chains: the newest batch of each of its recent boots, and what never came.
 */
final class ChainTracker {
    /**
     * Several boots are remembered, so that replaying an earlier boot does not make the sink forget the present one.
     */
    private static final int MAX_BOOTS = 8;

    private final Map<Long, Chain> chains = new BoundedMap<>(MAX_BOOTS);
    /**
     * A feeder that restarts leaves its old boot for good, except for a late batch or two. Only a clone keeps coming
     * back to a boot.
     */
    private final FlapDetector returns = new FlapDetector(5 * MINUTE);

    private long latestBoot;
    /**
     * The first batch that came while nothing was known of this feeder. What was lost before it is counted once the
     * archive has answered.
     */
    private @Nullable ChainLink first;

    private long missing;

    private static final class Chain {
        final LagEstimate lag = new LagEstimate();
        ChainLink newest;

        Chain(ChainLink newest) {
            this.newest = newest;
        }
    }

    /**
     * Returns false for a duplicate. A feeder sends in order, so any batch at or below the newest sequence is a
     * duplicate.
     *
     * @throws ProtocolException if the batch contradicts the chain
     */
    boolean extend(VerifiedBatch batch, long now) throws ProtocolException {
        ChainLink link = ChainLink.of(batch);
        Chain chain = chains.get(link.boot());
        if (chain != null) {
            link.requireFits(chain.newest);
            if (link.sequence() <= chain.newest.sequence()) {
                return false;
            }
            count(link.sequence() - chain.newest.sequence() - 1);
            chain.newest = link;
            if (link.boot() != latestBoot) {
                returns.noteEvent(now);
            }
        } else {
            first = chains.isEmpty() ? link : first;
            count(chains.isEmpty() ? 0 : link.sequence());
            chains.put(link.boot(), new Chain(link));
        }
        latestBoot = link.boot();
        return true;
    }

    /** Takes over what an earlier run has archived. Batches may have come before the disk answered. */
    void resume(List<ChainLink> heads) {
        long archivedUpTo = -1;
        for (ChainLink head : heads) {
            archivedUpTo = first != null && first.boot() == head.boot() ? head.sequence() : archivedUpTo;
            if (!chains.containsKey(head.boot()) && chains.size() < MAX_BOOTS) {
                chains.put(head.boot(), new Chain(head));
            }
        }
        if (first != null && !heads.isEmpty()) {
            count(Math.max(0, first.sequence() - archivedUpTo - 1));
            first = null;
        }
    }

    /** Returns the lag estimate of a boot that has just been extended. */
    LagEstimate lagOf(long boot) {
        return requireNonNull(chains.get(boot)).lag;
    }

    /** Returns whether two chains are growing under this key. */
    boolean isCloned(long now) {
        returns.ends(now);
        return returns.isActive();
    }

    /** Returns the batches that were sealed and never came. */
    long missing() {
        return missing;
    }

    private void count(long gap) {
        // The feeder chooses its sequence numbers, and must not be able to overflow the count.
        missing += Math.min(gap, Integer.MAX_VALUE);
    }
}
