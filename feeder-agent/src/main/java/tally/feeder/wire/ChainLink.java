package tally.feeder.wire;

import java.net.ProtocolException;
import java.util.Arrays;

/** What a chain needs to know of one batch. The rules that neighbours in a chain must obey stand here alone. */
@SuppressWarnings("ArrayRecordComponent") // Links are never compared as a whole.
public record ChainLink(long boot, long sequence, byte[] hash, byte[] predecessor) {
    public static ChainLink of(SignedBatch batch) {
        return new ChainLink(batch.boot(), batch.sequence(), batch.hash(), batch.predecessor());
    }

    /**
     * Checks this link against another of the same boot. Links that are not neighbours always fit.
     *
     * @throws ProtocolException if the two cannot belong to one chain
     */
    public void requireFits(ChainLink other) throws ProtocolException {
        if (sequence == other.sequence && !Arrays.equals(hash, other.hash)) {
            throw new ProtocolException("two different batches under one sequence number");
        } else if ((sequence == other.sequence + 1 && !Arrays.equals(predecessor, other.hash))
                || (other.sequence == sequence + 1 && !Arrays.equals(other.predecessor, hash))) {
            throw new ProtocolException("a batch that does not fit its neighbour in the chain");
        }
    }
}
