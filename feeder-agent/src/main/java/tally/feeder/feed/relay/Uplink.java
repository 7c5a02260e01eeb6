package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.LONG_AGO;

/** The owner's connection to the internet, which all relays share. It counts the bytes that cross it. */
final class Uplink {
    private final boolean metered;
    private long chargedBytes;
    private long pausedUntil = LONG_AGO;
    private long thinnedOutBytes;

    Uplink(boolean metered) {
        this.metered = metered;
    }

    void beginTurn(long newPausedUntil, long newThinnedOutBytes) {
        pausedUntil = newPausedUntil;
        thinnedOutBytes = newThinnedOutBytes;
    }

    boolean isMetered() {
        return metered;
    }

    void charge(long bytes) {
        chargedBytes += bytes;
    }

    long chargedBytes() {
        return chargedBytes;
    }

    /** Returns the time before which nothing new may be put on the uplink, because the budget is spent. */
    long pausedUntil() {
        return pausedUntil;
    }

    /** Returns the bytes that have been thinned out so far because the uplink was too narrow. */
    long thinnedOutBytes() {
        return thinnedOutBytes;
    }
}
