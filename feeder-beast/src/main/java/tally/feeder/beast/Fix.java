package tally.feeder.beast;

/** Where an aircraft was at one moment. */
public record Fix(Coordinates at, long millis) {
    /** This is about twice the speed of sound. */
    private static final double MAX_KM_PER_SECOND = 0.6;

    /** The time of a reception can be this far off, as when a decoder mixes two receivers' counters. */
    private static final long TIME_ERROR_MILLIS = 2500;

    /** Returns whether one aircraft can have been at both. */
    public boolean canReach(Fix other) {
        double km = MAX_KM_PER_SECOND * (double) (millisTo(other.millis) + TIME_ERROR_MILLIS) / 1000;
        double north = at.kmNorthTo(other.at);
        double east = at.kmEastTo(other.at);
        return north * north + east * east <= km * km;
    }

    long millisTo(long other) {
        return Math.abs(other - millis);
    }
}
