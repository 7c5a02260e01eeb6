package tally.feeder.runtime;

import static tally.feeder.runtime.Millis.SECOND;

/** A count's growth over the last ten to twenty seconds. */
public final class RateMeter {
    private static final long WINDOW_MILLIS = 10 * SECOND;

    private long olderAt;
    private long olderCount;
    private long newerAt;
    private long newerCount;

    public RateMeter(long now) {
        olderAt = now;
        newerAt = now;
    }

    public void sample(long count, long now) {
        if (now - newerAt >= WINDOW_MILLIS) {
            olderAt = newerAt;
            olderCount = newerCount;
            newerAt = now;
            newerCount = count;
        }
    }

    public long perSecond(long count, long now) {
        return Math.round((double) (count - olderCount) * SECOND / (double) Math.max(SECOND, now - olderAt));
    }
}
