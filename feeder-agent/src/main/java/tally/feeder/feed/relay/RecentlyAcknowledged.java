package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.Arrays;
import tally.feeder.runtime.net.Timers;

/** Remembers, to the second, which batches were acknowledged so lately that the relay may not have read them. */
final class RecentlyAcknowledged {
    private static final int SLOTS = (int) (Timers.UNREAD_MILLIS / SECOND) + 2;

    // For each second, these hold when the last batch was acknowledged in it, and which batch was the first.
    private final long[] lastAt = new long[SLOTS];
    private final long[] first = new long[SLOTS];

    RecentlyAcknowledged() {
        Arrays.fill(lastAt, LONG_AGO);
    }

    void add(long sequence, long now) {
        int slot = (int) (now / SECOND % SLOTS);
        first[slot] = now - lastAt[slot] < SECOND ? Math.min(first[slot], sequence) : sequence;
        lastAt[slot] = now;
    }

    /** Returns the lowest sequence that the relay may not have read, or the highest long if there is none. */
    long first(long now) {
        long lowest = Long.MAX_VALUE;
        for (int slot = 0; slot < SLOTS; slot++) {
            lowest = now - lastAt[slot] <= Timers.UNREAD_MILLIS ? Math.min(lowest, first[slot]) : lowest;
        }
        return lowest;
    }
}
