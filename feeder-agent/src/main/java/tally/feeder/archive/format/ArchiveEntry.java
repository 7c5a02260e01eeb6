package tally.feeder.archive.format;

import tally.feeder.wire.Receipt;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedBatch;

/** What stands at an offset in an archive file. */
public sealed interface ArchiveEntry {
    long offset();

    /** A batch whose signature has not been checked yet. */
    record Batch(long offset, SignedBatch batch) implements ArchiveEntry {}

    /**
     * A receiver info whose signature has been checked. It is {@code repeated} if a packed block only carries it over
     * from an earlier block.
     */
    @SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, never compared.
    record Info(long offset, ReceiverInfo info, byte[] signed, boolean repeated) implements ArchiveEntry {}

    /** A sink's receipt whose signature has been checked. */
    @SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, never compared.
    record Arrival(long offset, Receipt receipt, byte[] signed) implements ArchiveEntry {}

    /** Batches that were not read, because they lie outside the times that are wanted. */
    record PassedOver(long offset) implements ArchiveEntry {}

    /** Bytes that cannot be read as a record. */
    record Damage(long offset, String problem) implements ArchiveEntry {}

    /** What a crash or a power cut leaves: a last record that is cut short or ends in zeros. */
    record TornTail(long offset) implements ArchiveEntry {}
}
