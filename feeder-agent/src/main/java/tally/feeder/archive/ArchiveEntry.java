package tally.feeder.archive;

import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedBatch;

/** What stands at an offset in an archive file. */
public sealed interface ArchiveEntry {
    long offset();

    /** Its signature has not been checked. */
    record Batch(long offset, SignedBatch batch) implements ArchiveEntry {}

    /** Its signature has been checked. It is {@code repeated} if a packed block only carries it over from an earlier one. */
    @SuppressWarnings("ArrayRecordComponent") // Signed bytes are passed on, never compared.
    record Info(long offset, ReceiverInfo info, byte[] signed, boolean repeated) implements ArchiveEntry {}

    /** Bytes that cannot be read as a record. */
    record Damage(long offset, String problem) implements ArchiveEntry {}

    /** What a crash or a power cut leaves: a last record that is cut short or ends in zeros. */
    record TornTail(long offset) implements ArchiveEntry {}
}
