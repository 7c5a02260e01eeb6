package tally.feeder.batch;

import tally.feeder.wire.Wire;

/** What bytes cost on the line, with TCP/IP and the protocol's own overhead. */
public final class LineCost {
    /** The payload of a TCP segment where the MTU is 1,500. */
    public static final int SEGMENT_BYTES = 1448;

    /** TCP with timestamps, and IPv4. */
    public static final int HEADER_BYTES = 52;

    static final int BATCH_OVERHEAD = Wire.BATCH_OVERHEAD + Wire.MESSAGE_OVERHEAD;

    private LineCost() {}

    /** A message of this length: itself, and each segment's headers and acknowledgement. */
    public static long ofMessage(long length) {
        return length + 2 * HEADER_BYTES * ((length + SEGMENT_BYTES - 1) / SEGMENT_BYTES);
    }

    /** One batch with this many observation bytes, for one relay. */
    public static long ofBatch(long observationBytes) {
        return ofMessage(observationBytes + BATCH_OVERHEAD);
    }

    /** This many whole batches with this many bytes in all, for one relay. It may be too high by a segment's headers each. */
    public static long ofBatches(long count, long bytes) {
        return ofMessage(bytes + count * Wire.MESSAGE_OVERHEAD) + 2 * HEADER_BYTES * Math.max(0, count - 1);
    }

    /** The observation bytes that this cost pays for. Negative if it does not pay for an empty batch. */
    static long observationBytesFor(long cost) {
        long segments = (cost + SEGMENT_BYTES + 2 * HEADER_BYTES - 1) / (SEGMENT_BYTES + 2 * HEADER_BYTES);
        return cost - 2 * HEADER_BYTES * segments - BATCH_OVERHEAD * (1 + cost / Wire.MAX_BATCH_BYTES);
    }
}
