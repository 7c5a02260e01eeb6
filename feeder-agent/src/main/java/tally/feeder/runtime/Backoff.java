package tally.feeder.runtime;

import static tally.feeder.runtime.Millis.SECOND;

/** Gives waits that begin at 1 s and double each time. */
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
