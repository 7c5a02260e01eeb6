package tally.feeder.archive;

import java.util.List;
import tally.feeder.wire.PublicKey;

/**
 * Where one feeder's archive ends.
 *
 * @param heads the newest batch of each of its last boots
 * @param writtenMillis when its last file was written, on the sink's calendar
 */
public record ArchiveEnd(PublicKey key, List<Head> heads, long writtenMillis) {
    /** The newest batch of one boot. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    public record Head(long boot, long sequence, byte[] hash) {}
}
