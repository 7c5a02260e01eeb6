package tally.feeder.sink;

import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/**
 * A batch that the sink has not had before.
 *
 * @param lagMillis how much later it came than its feeder's batches can
 */
public record Arrival(VerifiedBatch batch, ReceptionAges ages, long lagMillis) {
    /** Later than this, a batch is kept off a shared output while another feeder is on time. */
    static final long LATE_MILLIS = 5 * SECOND;
    /** Later than this, it is not served at all: a decoder would show it as live. */
    static final long STALE_MILLIS = 30 * SECOND;

    boolean isLate() {
        return lagMillis > LATE_MILLIS;
    }
}
