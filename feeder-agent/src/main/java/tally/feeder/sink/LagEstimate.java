package tally.feeder.sink;

import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.SignedBatch;

/**
 * How late one boot's batches come, found without trusting the feeder's clock. An <i>offset</i> is the time of arrival
 * less the time that was stated, and the lag is how far it lies above the least offset lately seen.
 */
final class LagEstimate {
    /** The most that time synchronisation slews a clock: 500 in a million. */
    private static final double DRIFT = 0.0005;
    /** A counter and a clock that part by more than a batch is ever gathered for show a step of the clock. */
    private static final long STEP_MILLIS = 6 * SECOND;
    // A backlog that is being sent shrinks by this much in this time at least.
    private static final long MIN_SHRINK_MILLIS = 500;
    private static final long SHRINK_WINDOW_MILLIS = 6 * SECOND;
    private static final double NONE = Double.MAX_VALUE;

    private double least = NONE;
    /** The offset of a session's first receiver info, while it may show that these batches are a backlog. */
    private double ofInfo = NONE;

    private double leastAtCheck;
    private long checkedAt;

    // Of the last batch.
    private long arrivedAt;
    private long wallMillis;
    private long epoch = -1;
    private long counterMillis;

    /** {@code offset} is that of the first receiver info of the session that brings the next batch. */
    void sessionBegins(long offset, long now) {
        ofInfo = (double) offset;
        leastAtCheck = NONE;
        checkedAt = now;
    }

    /** Returns the batch's lag. */
    long add(SignedBatch batch, ReceptionAges ages, long now) {
        double offset = (double) now - (double) batch.wallMillis();
        if (least != NONE) {
            double step = stepBack(batch, ages);
            least += step + DRIFT * (double) (now - arrivedAt);
        }
        least = Math.min(least, offset);
        arrivedAt = now;
        wallMillis = batch.wallMillis();
        epoch = ages.isTimed() ? batch.epoch() : -1;
        counterMillis = ages.lastCounterMillis();
        reviewInfo(now);
        return (long) (offset - Math.min(least, ofInfo));
    }

    /** Negative while the feeder's clock is behind. */
    long clockErrorMillis(long ownWallMillis, long now) {
        return (long) ((double) now - Math.min(least, ofInfo) - (double) ownWallMillis);
    }

    /** Lag cannot grow faster than time passes, and the counter, if there is one, says how much has passed for the feeder. */
    private double stepBack(SignedBatch batch, ReceptionAges ages) {
        double stated = (double) batch.wallMillis() - (double) wallMillis;
        double counted = (double) (ages.lastCounterMillis() - counterMillis);
        if (ages.isTimed() && batch.epoch() == epoch && counted - stated > STEP_MILLIS) {
            return counted - stated;
        }
        return stated < 0 ? SECOND - stated : 0;
    }

    /** An info's date may be ahead of its feeder's clock, so a lag that only it suggests, and that does not shrink, is none. */
    private void reviewInfo(long now) {
        if (ofInfo >= least) {
            ofInfo = NONE;
        } else if (leastAtCheck == NONE || now - checkedAt >= SHRINK_WINDOW_MILLIS) {
            ofInfo = leastAtCheck - least < MIN_SHRINK_MILLIS ? NONE : ofInfo;
            leastAtCheck = least;
            checkedAt = now;
        }
    }
}
