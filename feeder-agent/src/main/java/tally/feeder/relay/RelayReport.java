package tally.feeder.relay;

import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Problem;
import tally.feeder.wire.RelayAddress;

/**
 * One relay at one moment. "Sent" means written to the connection: version 1 has no acknowledgement.
 *
 * @param missedReceptions those in batches that left the backlog before this relay could be sent them
 */
public record RelayReport(
        RelayAddress address,
        boolean named,
        State state,
        @Nullable Problem lastError,
        @Nullable Long nextTryMillis,
        long sentBytes,
        long sentBatches,
        long missedBatches,
        long missedReceptions) {

    /** The names are part of the status report. */
    public enum State {
        FEEDING,
        /** Connected, and not taking batches as fast as they are made. */
        BEHIND,
        /** Connected, and two heartbeats overdue. */
        SILENT,
        CONNECTING,
        WAITING
    }
}
