package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

import java.util.Arrays;
import tally.feeder.limit.Timers;

/** Which batches were acknowledged so lately that the relay may not have read them, to the second. */
final class RecentlyAcknowledged {
    private static final int SLOTS = (int) (Timers.UNREAD_MILLIS / SECOND) + 2;

    // By second: when the last batch was acknowledged in it, and which was the first.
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

    /** The lowest sequence, or the highest long if there is none. */
    long first(long now) {
        long lowest = Long.MAX_VALUE;
        for (int slot = 0; slot < SLOTS; slot++) {
            lowest = now - lastAt[slot] <= Timers.UNREAD_MILLIS ? Math.min(lowest, first[slot]) : lowest;
        }
        return lowest;
    }
}
