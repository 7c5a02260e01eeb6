package tally.feeder.batch;

import tally.feeder.limit.TokenBucket;

/** What a narrow line carries, with each batch's overhead. It saves up next to nothing, since a burst would only queue. */
final class LineLimit implements Limit {
    private final TokenBucket bucket;
    private long bytesPerSecond;

    LineLimit(long now) {
        bucket = new TokenBucket(1, 0, now);
    }

    /** 0 is no limit. */
    void set(long rate, long now) {
        if (rate > 0 && rate != bytesPerSecond) {
            bucket.change(rate, rate + rate / 8, now);
        }
        bytesPerSecond = rate;
    }

    @Override
    public long burstBytes(long now) {
        return bytesPerSecond == 0 ? UNLIMITED : bucket.available(now) - LineCost.BATCH_OVERHEAD;
    }

    @Override
    public long steadyBytes(long now) {
        return burstBytes(now);
    }

    @Override
    public void spend(long bytes, long now) {
        if (bytesPerSecond > 0) {
            bucket.charge(bytes + LineCost.BATCH_OVERHEAD, now);
        }
    }
}
