package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.SECOND;

/** Judges whether one connection's bytes come from a receiver. */
final class StreamHealth {
    /** This is long enough for a decoder that holds frames back, and for a first pass over the serial speeds. */
    private static final long TIMEOUT_MILLIS = 8 * SECOND;

    /** This is many times the longest frame or line. */
    private static final long MAX_INVALID_BYTES = 8192;

    private final long openedAt;
    private final long quietAt;
    private long validAt;
    private boolean everValid;
    private long invalidBytes;

    /** {@code resumed} says that the connection replaces one that worked. */
    StreamHealth(long openedAt, boolean resumed) {
        quietAt = resumed ? openedAt : openedAt + 2 * SECOND;
        this.openedAt = openedAt;
        this.validAt = openedAt;
    }

    void read(int bytes, boolean valid, long now) {
        invalidBytes = valid ? 0 : invalidBytes + bytes;
        everValid |= valid;
        validAt = valid ? now : validAt;
    }

    boolean isValid() {
        return everValid && invalidBytes < MAX_INVALID_BYTES;
    }

    /** Returns whether bytes come, but no frames. */
    boolean isNoise(long now) {
        return invalidBytes >= MAX_INVALID_BYTES || (isOverdue(now) && invalidBytes > 0);
    }

    /** Returns whether nothing has been valid yet, although something should have been by now. */
    boolean isOverdue(long now) {
        return !everValid && now - openedAt >= TIMEOUT_MILLIS;
    }

    /** Returns whether the connection has stayed open for a moment without sending any rubbish. */
    boolean isQuiet(long now) {
        return invalidBytes == 0 && now >= quietAt;
    }

    /** Returns when the last valid frame came, or else when the connection was opened. */
    long validAt() {
        return validAt;
    }
}
