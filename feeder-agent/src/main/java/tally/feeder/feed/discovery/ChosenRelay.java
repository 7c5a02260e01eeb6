package tally.feeder.feed.discovery;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.RelayAddress;

/**
 * A relay that should be fed.
 *
 * @param suggesterScope the scope of the relay that suggested it, or null if the owner named it
 */
public record ChosenRelay(
        RelayAddress relay, Role role, @Nullable AddressScope suggesterScope) {
    /** Why a relay is fed, which decides when it is given up. */
    public enum Role {
        /** The owner has named the relay, so it is kept for ever. */
        NAMED,
        /** The relay is the first hinted one that filled a slot. It is kept across restarts. */
        ANCHOR,
        /** The relay is any other hinted one. It fills a slot, or stands in for a relay that is away. */
        SPARE
    }

    public boolean isNamed() {
        return role == Role.NAMED;
    }

    /** Returns how a log line names the relay. */
    public String subject() {
        return (isNamed() ? "relay " : "hinted relay ") + relay.endpoint();
    }
}
