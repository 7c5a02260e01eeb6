package tally.feeder.archive.format;

/** The times that some batches state, from the earliest to the latest, in Unix milliseconds. */
public record TimeSpan(long earliest, long latest) {
    public static final TimeSpan ALL = new TimeSpan(Long.MIN_VALUE, Long.MAX_VALUE);
    public static final TimeSpan NONE = new TimeSpan(Long.MAX_VALUE, Long.MIN_VALUE);

    public boolean isAll() {
        return earliest == Long.MIN_VALUE && latest == Long.MAX_VALUE;
    }

    public boolean contains(long millis) {
        return earliest <= millis && millis <= latest;
    }

    public boolean overlaps(TimeSpan other) {
        return earliest <= other.latest && other.earliest <= latest;
    }

    public TimeSpan with(long millis) {
        return new TimeSpan(Math.min(earliest, millis), Math.max(latest, millis));
    }
}
