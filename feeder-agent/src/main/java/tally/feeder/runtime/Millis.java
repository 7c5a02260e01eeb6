package tally.feeder.runtime;

/** Every time in this program is a count of milliseconds on the monotonic clock, unless its name says "wall". */
public final class Millis {
    public static final long SECOND = 1000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    /** The deadline of a part that waits for nothing. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The time of something that has not happened, safe to subtract from any real one. */
    public static final long LONG_AGO = Long.MIN_VALUE / 4;

    private Millis() {}

    /** Rounds to the nearest second. */
    public static long toSeconds(long millis) {
        return (millis + SECOND / 2) / SECOND;
    }
}
