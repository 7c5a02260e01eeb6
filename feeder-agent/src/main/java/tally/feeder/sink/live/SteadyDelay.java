package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

/**
 * The delay between hearing and serving on a feeder's own output. mlat-client compares each counter with its time of
 * arrival, so the delay changes seldom, and a reception that misses its turn is left out.
 */
final class SteadyDelay {
    /** This allows for a batch's own second, and for jitter on the way. */
    static final long USUAL_MILLIS = 1400;

    /** mlat-client takes a reception for an outlier when it comes 1.25 s after its turn. */
    static final long TOLERANCE_MILLIS = SECOND;

    private static final long JITTER_MILLIS = USUAL_MILLIS - SECOND;

    /** A batch that spans less than this was sealed after one second, as usual. */
    private static final long MIN_GATHERED_MILLIS = 1500;

    /** A batch that spans more than this was not gathered, but comes from a source that had stalled. */
    private static final long MAX_GATHERED_MILLIS = 5500;

    /** The delay grows when receptions have been too late for this long. */
    private static final long PATIENCE_MILLIS = 10 * SECOND;

    /** The delay shrinks only to what every batch of the last one or two windows of this length has needed. */
    private static final long WINDOW_MILLIS = 15 * SECOND;

    /** The delay shrinks by this much for each batch, which is well within the tolerance. */
    private static final long SHRINK_MILLIS = 250;

    private long delay = USUAL_MILLIS;
    private long lateSince = NEVER;
    private long windowBeganAt = LONG_AGO;
    private long neededInWindow;
    private long neededBefore;

    /** Returns the delay for a batch whose receptions span this long, and whose oldest reception is this old now. */
    long next(long spanMillis, long oldestAgeMillis, long now) {
        if (spanMillis >= MIN_GATHERED_MILLIS && spanMillis <= MAX_GATHERED_MILLIS) {
            delay = Math.max(delay, spanMillis + JITTER_MILLIS);
        }
        long needed = oldestAgeMillis + JITTER_MILLIS;
        lateSince = oldestAgeMillis - delay > TOLERANCE_MILLIS ? Math.min(lateSince, now) : NEVER;
        if (now - PATIENCE_MILLIS >= lateSince) {
            delay = needed;
            lateSince = NEVER;
        }
        if (now - windowBeganAt >= WINDOW_MILLIS) {
            windowBeganAt = now;
            neededBefore = neededInWindow;
            neededInWindow = 0;
        }
        neededInWindow = Math.max(neededInWindow, needed);
        long enough = Math.max(neededBefore, neededInWindow);
        // A need just above the usual delay is only jitter. All punctual feeders should have the same delay, because a
        // multilateration server waits less than a second for the copies of a transmission.
        enough = enough < USUAL_MILLIS + JITTER_MILLIS ? USUAL_MILLIS : enough;
        delay -= Math.max(0, Math.min(SHRINK_MILLIS, delay - enough));
        return delay;
    }
}
