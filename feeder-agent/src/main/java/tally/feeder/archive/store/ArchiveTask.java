package tally.feeder.archive.store;

import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** What the loop asks the archive's writer to do for one feeder. */
@SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, and never compared.
sealed interface ArchiveTask {
    /** What a task costs in the queue, beside its signed bytes. */
    int OVERHEAD_BYTES = 400;

    PublicKey key();

    default int heldBytes() {
        return OVERHEAD_BYTES;
    }

    /** Find out where the feeder's archive ends. */
    record LookUp(PublicKey key) implements ArchiveTask {}

    /** Store a receiver info. */
    record AddInfo(PublicKey key, byte[] signed) implements ArchiveTask {
        @Override
        public int heldBytes() {
            return OVERHEAD_BYTES + signed.length;
        }
    }

    /** Store a batch that arrived at this time by the sink's clock. */
    record AddBatch(VerifiedBatch batch, long arrivedMillis) implements ArchiveTask {
        @Override
        public PublicKey key() {
            return batch.key();
        }

        @Override
        public int heldBytes() {
            return OVERHEAD_BYTES + batch.signed().length;
        }
    }
}
