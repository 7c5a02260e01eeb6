package tally.feeder.runtime;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.SECOND;

/** A rate with a burst. It starts full. */
public final class TokenBucket {
    private long perSecond;
    private long depth;
    private long milliTokens;
    private long filledAt;

    public TokenBucket(long perSecond, long depth, long now) {
        this.perSecond = perSecond;
        this.depth = depth;
        this.milliTokens = depth * SECOND;
        this.filledAt = now;
    }

    /** Keeps the tokens at hand, so that repeating a limit earns nothing. The rate must be positive. */
    public void change(long newPerSecond, long newDepth, long now) {
        fill(now);
        perSecond = newPerSecond;
        depth = newDepth;
        milliTokens = Math.min(milliTokens, depth * SECOND);
    }

    public boolean tryTake(long tokens, long now) {
        if (now != filledAt) {
            fill(now);
        }
        if (milliTokens < tokens * SECOND) {
            return false;
        }
        milliTokens -= tokens * SECOND;
        return true;
    }

    public long available(long now) {
        fill(now);
        return milliTokens / SECOND;
    }

    /** Pays for something already done, going into debt if need be. */
    public void charge(long tokens, long now) {
        fill(now);
        milliTokens -= tokens * SECOND;
    }

    /** Returns when this many tokens will be at hand. A time that has passed means that they are. */
    public long availableAt(long tokens) {
        long lacking = tokens * SECOND - milliTokens;
        return lacking <= 0 ? filledAt : filledAt + (lacking + perSecond - 1) / perSecond;
    }

    private void fill(long now) {
        milliTokens = Math.min(depth * SECOND, milliTokens + Math.min(now - filledAt, DAY) * perSecond);
        filledAt = now;
    }
}
