package tally.feeder.limit;

import static tally.feeder.limit.Millis.MINUTE;

/** A board without a clock begins each boot at an old date, and learns the time from the network. */
public final class UnsetClock {
    /** 2027-01-01. No clock that is set is before this release. */
    private static final long EARLIEST_WALL_MILLIS = 1_798_761_600_000L;

    /** Later than this after a start, it is more likely what was stored that had the wrong date. */
    private static final long WAIT_MILLIS = 15 * MINUTE;

    private UnsetClock() {}

    /** {@code storedMillis} is the latest time in what earlier runs have stored. */
    public static boolean shows(long wallMillis, long runningMillis, long storedMillis) {
        return wallMillis < EARLIEST_WALL_MILLIS || (runningMillis < WAIT_MILLIS && wallMillis < storedMillis);
    }
}
