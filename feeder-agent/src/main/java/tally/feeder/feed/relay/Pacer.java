package tally.feeder.feed.relay;

import tally.feeder.runtime.TokenBucket;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/**
 * Holds a session within its relay's rate limit, and leaves congestion to TCP. A relay meters every byte that it
 * reads, so the pace counts the whole stream, framing included.
 */
final class Pacer {
    private static final long MAX_IN_FLIGHT_BYTES = 256 * 1024;

    /** This much of the relay's burst is left for what does not wait for the pace: receiver infos and heartbeats. */
    private static final long RESERVE_BYTES = 2048;

    private final long ownPerSecond;
    private final TokenBucket pace;
    private long perSecond;
    private long burst = Wire.MIN_RELAY_BURST;
    private long queuedBytes;
    private long inFlightBytes;

    Pacer(long ceiling, long now) {
        // Twice the ceiling, to catch up. A second has its full batches, its last one, and one cut short by an epoch.
        long overhead = Wire.BATCH_OVERHEAD * (ceiling / Wire.MAX_BATCH_BYTES + 2);
        ownPerSecond = 2 * (ceiling + overhead);
        perSecond = ownPerSecond;
        pace = new TokenBucket(ownPerSecond, Wire.MAX_PLAINTEXT_BYTES, now);
    }

    /** Takes the relay's limit, which applies from the next {@link #track}. */
    void limit(WireRecord.RateLimit limit, boolean archives) {
        perSecond = Math.max(1, archives ? limit.bytesPerSecond() : Math.min(ownPerSecond, limit.bytesPerSecond()));
        burst = Math.max(Wire.MIN_RELAY_BURST, limit.burst());
    }

    /** Pays for all that the session has queued since the last call. Both counts run from the start of the stream. */
    void track(long queued, long acknowledged, long now) {
        pace.charge(queued - queuedBytes, now);
        queuedBytes = queued;
        inFlightBytes = queued - acknowledged;
        // All that is in flight may arrive at once, with the bucket's content right behind it.
        pace.change(perSecond, Math.max(0, Math.min(Wire.MAX_PLAINTEXT_BYTES, unusedBurst())), now);
    }

    /** Returns whether a batch of this length may join the bytes that are not acknowledged yet. */
    boolean hasRoomInFlightFor(int length) {
        return length <= Math.min(unusedBurst(), MAX_IN_FLIGHT_BYTES - inFlightBytes);
    }

    /** Returns when the pace allows a batch of this length. */
    long availableAt(int length) {
        return pace.availableAt(length);
    }

    private long unusedBurst() {
        return burst - RESERVE_BYTES - inFlightBytes;
    }
}
