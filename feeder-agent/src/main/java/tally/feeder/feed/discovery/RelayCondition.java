package tally.feeder.feed.discovery;

/**
 * How a chosen relay has fared.
 *
 * @param workedAt when it last worked, or else when it was chosen
 * @param retryAt when it may next be dialled
 * @param hasAddress whether its name has led to an address that may be dialled
 */
public record RelayCondition(
        ChosenRelay choice, Availability availability, long workedAt, long retryAt, boolean hasAddress) {
    /** A relay stays away until a session with it has lasted a minute. */
    public enum Availability {
        /** The present session has lasted a minute. */
        STEADY,
        UNPROVEN,
        /** The relay's name leads only to addresses that a hint may not lead to. */
        FORBIDDEN,
        /** No session has worked for ten minutes. */
        UNREACHABLE,
        /** The relay has sent Redirect, or has asked for a wait of more than ten minutes. */
        SENT_AWAY;

        public boolean isAway() {
            return this == UNREACHABLE || this == SENT_AWAY;
        }
    }
}
