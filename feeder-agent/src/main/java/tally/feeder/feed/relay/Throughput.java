package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

/**
 * Samples once a second what one session's uplink has carried and what was sealed for it. It keeps the last 24
 * seconds.
 */
final class Throughput {
    static final int MAX_SECONDS = 24;

    private static final int SLOTS = MAX_SECONDS + 1;

    private final long[] times = new long[SLOTS];
    private final long[] carried = new long[SLOTS];
    private final long[] sealed = new long[SLOTS];
    private final long[] refused = new long[SLOTS];
    private long samples;
    private long dueAt = LONG_AGO;

    /** Takes the three totals, and returns whether a sample was due. */
    boolean sample(long carriedBytes, long sealedBytes, long refusedBytes, long now) {
        if (now < dueAt) {
            return false;
        }
        dueAt = now - dueAt < SECOND ? dueAt + SECOND : now + SECOND;
        int slot = (int) (samples++ % SLOTS);
        times[slot] = now;
        carried[slot] = carriedBytes;
        sealed[slot] = sealedBytes;
        refused[slot] = refusedBytes;
        return true;
    }

    void clear() {
        samples = 0;
        dueAt = LONG_AGO;
    }

    /** Returns how many seconds back the samples reach. */
    int seconds() {
        return (int) Math.min(MAX_SECONDS, samples - 1);
    }

    /** Returns the bytes a second that were carried between two moments, each given as its age in seconds. */
    double carried(int older, int newer) {
        return rate(carried, older, newer);
    }

    double sealed(int older, int newer) {
        return rate(sealed, older, newer);
    }

    /** Returns the bytes a second that the feed would have taken without thinning for the uplink. */
    double unthinned(int older, int newer) {
        return rate(sealed, older, newer) + rate(refused, older, newer);
    }

    private double rate(long[] totals, int older, int newer) {
        int from = (int) ((samples - 1 - older) % SLOTS);
        int to = (int) ((samples - 1 - newer) % SLOTS);
        return (double) (totals[to] - totals[from]) * SECOND / (double) Math.max(1, times[to] - times[from]);
    }
}
