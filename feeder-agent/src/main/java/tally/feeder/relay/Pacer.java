package tally.feeder.relay;

import tally.feeder.limit.TokenBucket;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** Holds a session within its relay's rate limit. Congestion is left to TCP. */
final class Pacer {
    private static final long MAX_IN_FLIGHT_BYTES = 256 * 1024;

    private final long ownPerSecond;
    private final TokenBucket pace;
    private long maxInFlight = inFlightUnder(0);

    Pacer(long ceiling, long now) {
        // Twice the ceiling, to catch up. A second has its full batches, its last one, and one cut short by an epoch.
        ownPerSecond = 2 * (ceiling + Wire.BATCH_OVERHEAD * (ceiling / Wire.MAX_BATCH_BYTES + 2));
        pace = new TokenBucket(ownPerSecond, Wire.MAX_PLAINTEXT_BYTES, now);
    }

    void limit(WireRecord.RateLimit limit, boolean archives, long now) {
        long perSecond = archives ? limit.bytesPerSecond() : Math.min(ownPerSecond, limit.bytesPerSecond());
        pace.change(Math.max(1, perSecond), Wire.MAX_PLAINTEXT_BYTES, now);
        maxInFlight = inFlightUnder(limit.burst());
    }

    /** Whether this many batch bytes may be unacknowledged. */
    boolean allowsInFlight(long bytes) {
        return bytes <= maxInFlight;
    }

    boolean tryTake(int bytes, long now) {
        return pace.tryTake(bytes, now);
    }

    long availableAt(int bytes) {
        return pace.availableAt(bytes);
    }

    /** If all this arrives at once, and the pace's own burst behind it, the relay's meter still has room. */
    private static long inFlightUnder(long burst) {
        return Math.min(MAX_IN_FLIGHT_BYTES, Math.max(Wire.MIN_RELAY_BURST, burst) - Wire.MAX_PLAINTEXT_BYTES);
    }
}
