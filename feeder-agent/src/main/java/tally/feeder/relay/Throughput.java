package tally.feeder.relay;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

/** What one session's line has carried and what was sealed for it, sampled once a second for the last 24. */
final class Throughput {
    static final int MAX_SECONDS = 24;

    private static final int SLOTS = MAX_SECONDS + 1;

    private final long[] times = new long[SLOTS];
    private final long[] carried = new long[SLOTS];
    private final long[] sealed = new long[SLOTS];
    private long samples;
    private long dueAt = LONG_AGO;

    /** Takes the two totals, and returns whether a sample was due. */
    boolean sample(long carriedBytes, long sealedBytes, long now) {
        if (now < dueAt) {
            return false;
        }
        dueAt = now - dueAt < SECOND ? dueAt + SECOND : now + SECOND;
        int slot = (int) (samples++ % SLOTS);
        times[slot] = now;
        carried[slot] = carriedBytes;
        sealed[slot] = sealedBytes;
        return true;
    }

    void clear() {
        samples = 0;
        dueAt = LONG_AGO;
    }

    /** How far back the samples reach. */
    int seconds() {
        return (int) Math.min(MAX_SECONDS, samples - 1);
    }

    /** Bytes a second, between two ages in seconds. */
    double carried(int older, int newer) {
        return rate(carried, older, newer);
    }

    double sealed(int older, int newer) {
        return rate(sealed, older, newer);
    }

    private double rate(long[] totals, int older, int newer) {
        int from = (int) ((samples - 1 - older) % SLOTS);
        int to = (int) ((samples - 1 - newer) % SLOTS);
        return (double) (totals[to] - totals[from]) * SECOND / (double) Math.max(1, times[to] - times[from]);
    }
}
