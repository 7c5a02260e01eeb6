package tally.feeder.runtime;

import static tally.feeder.runtime.Millis.MINUTE;

/** A board without a clock begins each boot at an old date, and learns the time from the network. */
public final class UnsetClock {
    /** This is 2027-01-01. A clock that shows an earlier date than this release has not been set. */
    private static final long EARLIEST_WALL_MILLIS = 1_798_761_600_000L;

    /**
     * This long after a start, a clock that is behind the stored time is believed. The stored time was then probably
     * wrong.
     */
    private static final long WAIT_MILLIS = 15 * MINUTE;

    private UnsetClock() {}

    /**
     * Returns whether the clock seems not to be set yet. {@code storedMillis} is the latest time that earlier runs
     * have stored.
     */
    public static boolean shows(long wallMillis, long runningMillis, long storedMillis) {
        return wallMillis < EARLIEST_WALL_MILLIS || (runningMillis < WAIT_MILLIS && wallMillis < storedMillis);
    }
}
