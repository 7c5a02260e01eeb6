package tally.feeder.sink;

import static tally.feeder.limit.Millis.MINUTE;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.Map;
import tally.feeder.limit.BoundedMap;
import tally.feeder.limit.FlapDetector;
import tally.feeder.wire.VerifiedBatch;

/** What the sink remembers of one feeder: the newest batch of each of its recent boots. */
final class ChainTracker {
    /** Several, so that replaying an earlier boot does not make the sink forget the present one. */
    private static final int MAX_BOOTS = 8;

    private final Map<Long, Head> heads = new BoundedMap<>(MAX_BOOTS);
    private long gap;
    /** A restart leaves a boot for good, but for a late batch or two. Only a clone keeps coming back to one. */
    private final FlapDetector returns = new FlapDetector(5 * MINUTE);

    private long latestBoot;

    private static final class Head {
        long sequence;
        byte[] hash = new byte[0];
    }

    /**
     * Returns false for a duplicate. A feeder sends in order, so anything at or below the newest is one.
     *
     * @throws ProtocolException if the batch contradicts the chain
     */
    boolean extend(VerifiedBatch batch, long now) throws ProtocolException {
        Head head = heads.get(batch.boot());
        boolean known = head != null;
        gap = head == null ? 0 : batch.sequence() - head.sequence - 1;
        if (head == null) {
            head = new Head();
            heads.put(batch.boot(), head);
        } else if (gap == -1 && !Arrays.equals(batch.hash(), head.hash)) {
            throw new ProtocolException("two different batches under one sequence number");
        } else if (gap < 0) {
            return false;
        } else if (gap == 0 && !batch.follows(head.hash)) {
            throw new ProtocolException("a batch that does not follow its predecessor");
        }
        if (known && batch.boot() != latestBoot) {
            returns.noteEvent(now);
        }
        latestBoot = batch.boot();
        head.sequence = batch.sequence();
        head.hash = batch.hash();
        return true;
    }

    /** Whether two chains are growing under this key. */
    boolean isCloned(long now) {
        returns.ends(now);
        return returns.isActive();
    }

    /** How many batches never came before the one that was just accepted. */
    long gap() {
        return gap;
    }
}
