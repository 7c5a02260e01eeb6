package tally.feeder.batch;

import tally.feeder.limit.TokenBucket;

/** The owner's guard against a runaway source: a token bucket, two seconds deep. */
final class Ceiling implements Limit {
    private final TokenBucket bucket;

    Ceiling(long bytesPerSecond, long now) {
        bucket = new TokenBucket(bytesPerSecond, 2 * bytesPerSecond, now);
    }

    @Override
    public long burstBytes(long now) {
        return bucket.available(now);
    }

    @Override
    public long steadyBytes(long now) {
        return bucket.available(now);
    }

    @Override
    public void spend(long bytes, long now) {
        bucket.charge(bytes, now);
    }
}
