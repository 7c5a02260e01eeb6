package tally.feeder.source;

import static tally.feeder.host.Millis.SECOND;

/** What one connection has shown of being a receiver. */
final class Signs {
    /** Long enough for a decoder that holds frames back, and for a first pass over the serial speeds. */
    private static final long PATIENCE_MILLIS = 8 * SECOND;

    /** Many times the longest frame or line. */
    private static final long MOST_SENSELESS_BYTES = 8192;

    private final long openedAt;
    private long senseAt;
    private boolean madeSense;
    private long senselessBytes;

    Signs(long openedAt) {
        this.openedAt = openedAt;
        this.senseAt = openedAt;
    }

    void read(int bytes, boolean sense, long now) {
        senselessBytes = sense ? 0 : senselessBytes + bytes;
        madeSense |= sense;
        senseAt = sense ? now : senseAt;
    }

    boolean makesSense() {
        return madeSense && senselessBytes < MOST_SENSELESS_BYTES;
    }

    /** Bytes, but no frames. */
    boolean isNoise(long now) {
        return senselessBytes >= MOST_SENSELESS_BYTES || (isOverdue(now) && senselessBytes > 0);
    }

    /** Nothing has made sense yet, and something should have. */
    boolean isOverdue(long now) {
        return !madeSense && now - openedAt >= PATIENCE_MILLIS;
    }

    /** Whether it has stayed open for a moment without sending any rubbish. */
    boolean isQuiet(long now) {
        return senselessBytes == 0 && now - openedAt >= 2 * SECOND;
    }

    /** The last frame, or else the opening. */
    long senseAt() {
        return senseAt;
    }
}
