package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/**
 * Finds out how late one boot's batches come, although the feeder's clock may be wrong, drift, be slewed or step.
 *
 * <p>An <i>offset</i> is the time of arrival on the sink's monotonic clock, less the time that was stated. The
 * <i>baseline</i> is the offset of a punctual batch. Several facts each limit how late a batch can be. The lowest
 * limit is the batch's lag, and the baseline then moves to match it.
 */
public final class LagEstimate {
    /** Two clocks that differ by no more than this agree, and are then believed. Nearly every machine has NTP. */
    private static final long AGREEMENT_MILLIS = 5 * SECOND;

    /** Two free-running clocks part by 500 in a million at most. */
    private static final double DRIFT = 0.0005;

    /** A batch is never gathered for longer than this, so its last reception is at most this old when it is sealed. */
    private static final long MAX_GATHER_MILLIS = 6 * SECOND;

    private static final double UNKNOWN = Double.POSITIVE_INFINITY;
    private static final long NO_EPOCH = -1;

    private double baseline = UNKNOWN;

    /** The baseline for the receiver's own counter, which no time synchronisation touches. It holds for one epoch. */
    private double counterBaseline;

    private long epoch = NO_EPOCH;
    private double lastLag = UNKNOWN;
    private long updatedAt;
    private boolean mayHaveStepped;

    /** Whether no batch has been punctual since the session began, so that the baseline may rest on an info alone. */
    private boolean catchingUp;

    /**
     * Whether the session's info has confirmed a wrong clock, so that an old batch can agree with the sink by chance.
     */
    private boolean agreementMisleads;

    /**
     * Takes the first receiver info of the session that brings the next batch. That info was issued only a moment ago.
     *
     * @param offset the info's offset
     * @param aheadMillis how far its stated time was ahead of the sink's clock
     */
    public void sessionBegins(long offset, long aheadMillis, long now) {
        boolean agrees = Math.abs(aheadMillis) <= AGREEMENT_MILLIS;
        catchingUp = true;
        agreementMisleads = !agrees && baseline != UNKNOWN && (double) offset <= baseline + AGREEMENT_MILLIS;
        // After its clock was put back, a feeder states later times in its infos than that clock shows. So an info that
        // does not agree can only lessen the lag that earlier batches suggest, and one that is ahead is no start.
        if (agrees || (baseline == UNKNOWN && aheadMillis < 0)) {
            baseline = (double) offset;
            lastLag = UNKNOWN;
            epoch = NO_EPOCH;
            updatedAt = now;
        } else {
            baseline = Math.max(baseline, (double) offset);
        }
    }

    /**
     * Takes the offset of a later receiver info in a session. A feeder sends one at once when its clock has stepped.
     */
    public void infoFollows(long offset, long aheadMillis) {
        mayHaveStepped = true;
        agreementMisleads = false;
        if (catchingUp && clockIsWrongBy(offset, aheadMillis) > AGREEMENT_MILLIS) {
            baseline = Math.max(baseline, (double) offset);
        }
    }

    /** Returns how far the baseline puts the feeder's clock from the sink's, given one info's offset and lead. */
    private double clockIsWrongBy(long offset, long aheadMillis) {
        return Math.abs((double) offset + (double) aheadMillis - baseline);
    }

    /** {@code wallMillis} is the time by the sink's clock. */
    public Arrival add(VerifiedBatch batch, ReceptionAges ages, long wallMillis, long now) {
        double elapsed = (double) (now - updatedAt);
        double offset = (double) now - (double) batch.wallMillis();
        double counterOffset = (double) now - (double) ages.lastCounterMillis();
        boolean counts = ages.hasDeclaredCounter();
        counterBaseline = counts && batch.epoch() != epoch ? -UNKNOWN : counterBaseline + DRIFT * elapsed;

        double lag = offset - (baseline + DRIFT * elapsed);
        // A lag cannot grow faster than time passes, so whatever goes beyond that is a step of the feeder's clock.
        lag = Math.min(lag, lastLag + (mayHaveStepped ? 0 : elapsed));
        if (counts) {
            lag = Math.min(lag, counterOffset - counterBaseline);
        }
        double difference = Math.abs((double) wallMillis - (double) batch.wallMillis());
        if (difference <= AGREEMENT_MILLIS && !(catchingUp && agreementMisleads)) {
            lag = Math.min(lag, difference);
        }
        lag = Math.max(0, lag);

        baseline = offset - lag;
        lastLag = lag;
        updatedAt = now;
        catchingUp &= lag > AGREEMENT_MILLIS;
        mayHaveStepped = false;
        long sealedAt = now - (long) lag;
        if (!counts) {
            return new Arrival(batch, ages, (long) lag, sealedAt);
        }
        counterBaseline = batch.epoch() == epoch ? Math.min(counterBaseline, counterOffset - lag) : counterOffset - lag;
        epoch = batch.epoch();
        long lastHeardAt = ages.lastCounterMillis() + (long) counterBaseline;
        return new Arrival(batch, ages, (long) lag, Math.max(lastHeardAt, sealedAt - MAX_GATHER_MILLIS));
    }

    /** Returns the feeder's clock less the sink's, as the last batch showed it. */
    public long clockErrorMillis(long wallMillis, long now) {
        return (long) ((double) now - baseline - (double) wallMillis);
    }
}
