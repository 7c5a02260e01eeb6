package tally.feeder.relay;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.RelayAddress;

/**
 * A relay, and on whose word it is dialled.
 *
 * @param giver the scope of the relay that gave the hint, or null if the owner named it
 */
record Hint(RelayAddress relay, @Nullable Scope giver) {
    boolean isOwners() {
        return giver == null;
    }
}
