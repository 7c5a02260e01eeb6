package tally.feeder.source;

import static tally.feeder.limit.Millis.SECOND;

/** What one connection has shown of being a receiver. */
final class StreamHealth {
    /** Long enough for a decoder that holds frames back, and for a first pass over the serial speeds. */
    private static final long TIMEOUT_MILLIS = 8 * SECOND;

    /** Many times the longest frame or line. */
    private static final long MAX_INVALID_BYTES = 8192;

    private final long openedAt;
    private final long quietAt;
    private long validAt;
    private boolean everValid;
    private long invalidBytes;

    /** {@code resumed} is for a connection that replaces a working one. */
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

    /** Bytes, but no frames. */
    boolean isNoise(long now) {
        return invalidBytes >= MAX_INVALID_BYTES || (isOverdue(now) && invalidBytes > 0);
    }

    /** Nothing has been valid yet, and something should have. */
    boolean isOverdue(long now) {
        return !everValid && now - openedAt >= TIMEOUT_MILLIS;
    }

    /** Whether it has stayed open for a moment without sending any rubbish. */
    boolean isQuiet(long now) {
        return invalidBytes == 0 && now >= quietAt;
    }

    /** The last frame, or else the opening. */
    long validAt() {
        return validAt;
    }
}
