package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.wire.ReceptionAges;
import tally.feeder.wire.VerifiedBatch;

/**
 * A batch that the sink has not had before.
 *
 * @param lagMillis how much later it came than a punctual batch of its feeder would have
 * @param lastHeardAt when its last 1090 MHz reception was heard, on the sink's monotonic clock. That follows the
 *     receiver's counter where there is one, and is otherwise the moment of sealing
 */
public record Arrival(VerifiedBatch batch, ReceptionAges ages, long lagMillis, long lastHeardAt) {
    /** Later than this, a batch is kept off a shared output while another feeder is on time. */
    public static final long LATE_MILLIS = 5 * SECOND;
    /** Later than this, it is not served at all: a decoder would show it as live. */
    static final long STALE_MILLIS = 30 * SECOND;

    boolean isLate() {
        return lagMillis > LATE_MILLIS;
    }

    boolean isStale() {
        return lagMillis > STALE_MILLIS;
    }
}
