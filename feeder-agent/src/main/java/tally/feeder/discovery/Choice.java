package tally.feeder.discovery;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.RelayAddress;

/**
 * A relay that should be fed.
 *
 * @param suggesterScope the scope of the relay that suggested it, or null if the owner named it
 */
public record Choice(
        RelayAddress relay, Role role, @Nullable Scope suggesterScope) {
    /** Why it is fed, which decides when it is given up. */
    public enum Role {
        /** The owner's, kept for ever. */
        NAMED,
        /** The first hinted relay that filled a slot, kept across restarts. */
        ANCHOR,
        /** Any other hinted relay: it fills a slot or stands in for a relay that is away. */
        SPARE
    }

    public boolean isNamed() {
        return role == Role.NAMED;
    }
}
