package tally.feeder.verify;

import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.limit.BoundedMap;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Checks batches against their neighbours in the chain, in whatever order they come, in bounded memory. */
final class ChainIndex {
    /** Half a day of one feeder, so that two sinks' copies of an hour can be compared. */
    private static final int MAX_BATCHES = 50_000;

    private static final int MAX_BOOTS = 20_000;

    private static final int MAX_FEEDERS = 20_000;

    /** What one feeder's chains show. */
    static final class Counts {
        long boots;
        long missingBatches;
        long repeatedBatches;
    }

    private record BootId(PublicKey key, long boot) {}

    private record BatchId(Boot boot, long sequence) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    private record Hashes(byte[] own, byte[] predecessor) {}

    private static final class Boot {
        long lowest = Long.MAX_VALUE;
        long highest = -1;
        byte[] highestHash = new byte[0];
        long count;
        long forgottenUpTo = -1;

        long missing() {
            return count == 0 ? 0 : highest - lowest - (count - 1);
        }
    }

    private final Map<BootId, Boot> boots = new BoundedMap<>(MAX_BOOTS);
    /** Oldest first. */
    private final Map<BatchId, Hashes> recent = new LinkedHashMap<>();

    private final Map<PublicKey, Counts> feeders = new HashMap<>();

    Counts countsOf(PublicKey key) {
        return feeders.computeIfAbsent(key, each -> new Counts());
    }

    /**
     * Returns false for an exact repeat.
     *
     * @throws ProtocolException if the batch contradicts another
     */
    boolean add(VerifiedBatch batch) throws ProtocolException {
        if (feeders.size() == MAX_FEEDERS && !feeders.containsKey(batch.key())) {
            throw new ProtocolException("more than " + MAX_FEEDERS + " feeders; verify fewer files at once");
        }
        Counts counts = countsOf(batch.key());
        Boot boot = boots.computeIfAbsent(new BootId(batch.key(), batch.boot()), id -> new Boot());
        long sequence = batch.sequence();
        byte[] same = hashOf(boot, sequence);
        if (same != null && Arrays.equals(same, batch.hash())) {
            counts.repeatedBatches++;
            return false;
        } else if (same != null) {
            throw new ProtocolException("two different batches under one sequence number");
        } else if (sequence <= boot.forgottenUpTo) {
            throw new ProtocolException("a batch so far out of order that it cannot be held against its chain");
        }
        byte[] before = hashOf(boot, sequence - 1);
        Hashes after = recent.get(new BatchId(boot, sequence + 1));
        if ((before != null && !batch.follows(before))
                || (after != null && !Arrays.equals(after.predecessor(), batch.hash()))) {
            throw new ProtocolException("a batch that does not fit its neighbour in the chain");
        }
        long missingBefore = boot.missing();
        remember(boot, batch);
        counts.boots += boot.count == 1 ? 1 : 0;
        counts.missingBatches += boot.missing() - missingBefore;
        return true;
    }

    private byte @Nullable [] hashOf(Boot boot, long sequence) {
        Hashes known = recent.get(new BatchId(boot, sequence));
        return known != null ? known.own() : boot.count > 0 && sequence == boot.highest ? boot.highestHash : null;
    }

    private void remember(Boot boot, VerifiedBatch batch) {
        boot.count++;
        boot.lowest = Math.min(boot.lowest, batch.sequence());
        if (batch.sequence() > boot.highest) {
            boot.highest = batch.sequence();
            boot.highestHash = batch.hash();
        }
        recent.put(new BatchId(boot, batch.sequence()), new Hashes(batch.hash(), batch.predecessor()));
        if (recent.size() > MAX_BATCHES) {
            BatchId oldest = recent.keySet().iterator().next();
            recent.remove(oldest);
            oldest.boot().forgottenUpTo = Math.max(oldest.boot().forgottenUpTo, oldest.sequence());
        }
    }
}
