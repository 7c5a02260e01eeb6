package tally.feeder.relay;

import static tally.feeder.host.Millis.SECOND;

import tally.feeder.host.Host;

/** Waits of 1 s, doubling to 300 s, each with up to half again at random so that feeders do not return in step. */
final class Backoff {
    private static final long MAX_MILLIS = 300 * SECOND;

    private final Host host;
    private long base = SECOND;

    Backoff(Host host) {
        this.host = host;
    }

    long nextWait() {
        long wait = base + base * (host.random(1)[0] & 0xFF) / 512;
        base = Math.min(MAX_MILLIS, 2 * base);
        return wait;
    }

    void reset() {
        base = SECOND;
    }
}
