package tally.feeder.feed.thinning;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import tally.feeder.runtime.TokenBucket;

/**
 * The account of the monthly budget. The balance earns a 32nd of it a day, holds less than a day's worth, and pays for
 * all that crosses the uplink, so no 31 days exceed it and nothing need be stored. It starts empty, or a service that
 * restarts in a loop would spend more.
 */
public final class Budget {
    /** Opening and closing one session takes this many bytes. A start earns them before it dials. */
    private static final long SESSION_BYTES = 2000;

    /** The rest of the 32nd day covers what is charged just as the balance runs out. */
    private static final long MAX_SAVED_SECONDS = 23 * HOUR / SECOND;

    private final long bytesPerMonth;
    private final long bytesPerSecond;
    private final long opensAt;
    private final TokenBucket balance;
    private long charged;

    /** With 0 bytes a month there is no limit. */
    public Budget(long bytesPerMonth, int relays, long now) {
        this.bytesPerMonth = bytesPerMonth;
        bytesPerSecond = Math.max(1, bytesPerMonth / (32 * DAY / SECOND));
        opensAt = isSet() ? now + relays * SESSION_BYTES * SECOND / bytesPerSecond : LONG_AGO;
        balance = new TokenBucket(bytesPerSecond, 0, now);
        balance.change(bytesPerSecond, bytesPerSecond * MAX_SAVED_SECONDS, now);
    }

    public boolean isSet() {
        return bytesPerMonth > 0;
    }

    public long bytesPerMonth() {
        return bytesPerMonth;
    }

    public long charged() {
        return charged;
    }

    void charge(long bytes, long now) {
        balance.charge(bytes, now);
        charged += bytes;
    }

    /**
     * Returns the most bytes that may wait for all archiving relays together. Savings can always pay for that much
     * beside the live feed.
     */
    public long maxWaitingBytes() {
        return isSet() ? bytesPerSecond * MAX_SAVED_SECONDS / 2 : Long.MAX_VALUE;
    }

    /** Returns when more may be put on the uplink. */
    public long outOfDebtAt() {
        return isSet() ? Math.max(opensAt, balance.availableAt(0)) : LONG_AGO;
    }

    /** Returns the income in bytes a millisecond. */
    double income() {
        return (double) bytesPerSecond / SECOND;
    }

    long balance(long now) {
        return now < opensAt ? 0 : balance.available(now);
    }
}
