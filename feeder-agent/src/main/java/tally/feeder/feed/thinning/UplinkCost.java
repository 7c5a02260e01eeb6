package tally.feeder.feed.thinning;

import tally.feeder.wire.Wire;

/** What bytes cost on the uplink, with TCP/IP and the protocol's own overhead. */
public final class UplinkCost {
    /** The payload of a TCP segment where the MTU is 1,500. */
    public static final int SEGMENT_BYTES = 1448;

    /** The headers of IPv4, and of TCP with timestamps, take this many bytes. */
    public static final int HEADER_BYTES = 52;

    public static final int BATCH_OVERHEAD = Wire.BATCH_OVERHEAD + Wire.MESSAGE_OVERHEAD;

    private UplinkCost() {}

    /** Returns the cost of a message of this length, with each segment's headers and acknowledgement. */
    public static long ofMessage(long length) {
        return length + 2 * HEADER_BYTES * ((length + SEGMENT_BYTES - 1) / SEGMENT_BYTES);
    }

    /** Returns the cost of one batch with this many observation bytes, for one relay. */
    public static long ofBatch(long observationBytes) {
        return ofMessage(observationBytes + BATCH_OVERHEAD);
    }

    /**
     * Returns the cost of this many batches with this many bytes in all, for one relay. It may be too high by one
     * segment's headers for each batch.
     */
    public static long ofBatches(long count, long bytes) {
        return ofMessage(bytes + count * Wire.MESSAGE_OVERHEAD) + 2 * HEADER_BYTES * Math.max(0, count - 1);
    }

    /**
     * Returns the observation bytes that this cost pays for, or a negative number if it does not pay for an empty
     * batch.
     */
    static long observationBytesFor(long cost) {
        long segments = (cost + SEGMENT_BYTES + 2 * HEADER_BYTES - 1) / (SEGMENT_BYTES + 2 * HEADER_BYTES);
        return cost - 2 * HEADER_BYTES * segments - BATCH_OVERHEAD * (1 + cost / Wire.MAX_BATCH_BYTES);
    }
}
