package tally.feeder.batch;

/** Says how many observation bytes may be sealed. */
interface Limit {
    long UNLIMITED = Long.MAX_VALUE;

    /** What may be sealed now if that spares thinning. */
    long burstBytes(long now);

    /** What to thin to. */
    long steadyBytes(long now);

    /** A batch with this many observation bytes has been sealed. */
    void spend(long bytes, long now);
}
