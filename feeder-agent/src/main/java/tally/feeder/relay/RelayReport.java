package tally.feeder.relay;

import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Problem;
import tally.feeder.wire.RelayAddress;

/**
 * One relay at one moment. Every batch since it was chosen is in exactly one of the three counts.
 *
 * @param problem why it is not being fed just now, if that is known
 * @param sentBytes all that its machine has acknowledged
 * @param sent acknowledged by its machine
 * @param missed gone from the backlog without that
 */
public record RelayReport(
        RelayAddress address,
        boolean named,
        State state,
        @Nullable Problem problem,
        @Nullable Problem lastError,
        @Nullable Long sinceLastErrorMillis,
        @Nullable Long nextTryMillis,
        long sentBytes,
        Count sent,
        Count missed,
        Count waiting) {
    /** Batches, and the receptions in them. */
    public record Count(long batches, long receptions) {}

    /** The names are part of the status report. */
    public enum State {
        FEEDING,
        /** Connected, and a batch that was sealed over five seconds ago is not sent. */
        BEHIND,
        /** Connected, and two heartbeats overdue. */
        SILENT,
        CONNECTING,
        WAITING
    }
}
