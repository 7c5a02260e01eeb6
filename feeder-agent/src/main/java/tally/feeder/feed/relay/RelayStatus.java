package tally.feeder.feed.relay;

import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.wire.PublicKey;

/**
 * One relay at one moment. Every batch since it was chosen is sent, missed or waiting. The names are those of the
 * status JSON.
 *
 * @param problem why it is not being fed just now, if that is known
 * @param sentBytes all that its machine has acknowledged
 */
public record RelayStatus(
        String address,
        PublicKey key,
        boolean named,
        State state,
        @Nullable Problem problem,
        @Nullable String lastError,
        @Nullable Long lastErrorAgoS,
        @Nullable Long nextTryS,
        long sentBytes,
        long sentBatches,
        long sentReceptions,
        long missedBatches,
        long missedReceptions,
        long waitingBatches,
        long waitingReceptions) {

    /** The names are part of the status report. */
    public enum State {
        FEEDING,
        /** The relay is connected, but a batch that was sealed over five seconds ago is not sent. */
        BEHIND,
        /** The relay is connected, but has missed two heartbeats. */
        SILENT,
        CONNECTING,
        WAITING
    }
}
