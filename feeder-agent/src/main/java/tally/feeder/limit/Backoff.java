package tally.feeder.limit;

import static tally.feeder.limit.Millis.SECOND;

/** Waits of 1 s, doubling. */
public final class Backoff {
    private long next = SECOND;

    public long nextWait(long maxMillis) {
        long wait = Math.min(next, maxMillis);
        next = 2 * wait;
        return wait;
    }

    /** Adds up to half again, by a random byte, so that feeders do not return in step. */
    public long nextWait(long maxMillis, byte random) {
        long wait = nextWait(maxMillis);
        return wait + wait * (random & 0xFF) / 512;
    }

    public void reset() {
        next = SECOND;
    }
}
