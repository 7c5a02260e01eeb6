package tally.feeder.relay;

import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.limit.TokenBucket;
import tally.feeder.wire.Wire;
import tally.feeder.wire.WireRecord;

/** Decides when a session's next batch may be written, so that data waits in the backlog and not in the kernel. */
final class Pacer {
    /** Nothing is written while a batch has been unacknowledged for this long. */
    private static final long MAX_UNACKNOWLEDGED_MILLIS = 3 * SECOND;

    private final long ownPerSecond;
    private final TokenBucket pace;
    /** If all this arrives at once, and the pace's own burst behind it, the relay's meter still has room. */
    private long maxInFlight = Wire.MIN_RELAY_BURST - Wire.MAX_PLAINTEXT_BYTES;

    // What had been acknowledged one to two seconds ago, and under one second ago.
    private long olderBytes;
    private long newerBytes;
    private long newerAt;

    Pacer(long ceiling, long now) {
        // Twice the ceiling, to catch up. A second has its full batches, its last one, and one cut short by an epoch.
        ownPerSecond = 2 * (ceiling + Wire.BATCH_OVERHEAD * (ceiling / Wire.MAX_BATCH_BYTES + 2));
        pace = new TokenBucket(ownPerSecond, Wire.MAX_PLAINTEXT_BYTES, now);
        newerAt = now;
    }

    void limit(WireRecord.RateLimit limit, long now) {
        pace.change(Math.max(1, Math.min(ownPerSecond, limit.bytesPerSecond())), Wire.MAX_PLAINTEXT_BYTES, now);
        maxInFlight = Math.max(Wire.MIN_RELAY_BURST, limit.burst()) - Wire.MAX_PLAINTEXT_BYTES;
    }

    /** Whether the next batch must wait for an acknowledgement. */
    boolean isBlocked(Cursor cursor, long acknowledgedBytes, long now) {
        if (now - newerAt >= SECOND) {
            olderBytes = now - newerAt < MAX_UNACKNOWLEDGED_MILLIS ? newerBytes : acknowledgedBytes;
            newerBytes = acknowledgedBytes;
            newerAt = now;
        }
        if (cursor.bytesInFlight() == 0) {
            return false;
        }
        // A batch that is late already may queue only behind what the line has just shown that it carries quickly.
        boolean late = now - cursor.nextSealedAt() > MAX_UNACKNOWLEDGED_MILLIS;
        long window = late ? Math.min(maxInFlight, acknowledgedBytes - olderBytes) : maxInFlight;
        return now - cursor.inFlightWrittenAt() > MAX_UNACKNOWLEDGED_MILLIS
                || cursor.bytesInFlight() + cursor.nextLength() > window;
    }

    boolean tryTake(int bytes, long now) {
        return pace.tryTake(bytes, now);
    }

    long availableAt(int bytes) {
        return pace.availableAt(bytes);
    }
}
