package tally.feeder.batch;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;

/**
 * The account of the monthly budget. The balance earns a 32nd of it a day, holds less than a day's worth, and pays for
 * all that crosses the line, so no 31 days exceed it and nothing need be stored. It starts empty, or a service that
 * restarts in a loop would spend more.
 */
public final class Budget {
    /** What opening and closing one session takes. A start earns it before it dials. */
    private static final long SESSION_BYTES = 2000;

    /** The rest of the 32nd day covers what is charged just as the balance runs out. */
    private static final long MAX_SAVED_MILLIS = 23 * HOUR;

    private final long bytesPerMonth;
    private final double income;
    private final long opensAt;
    private double balance;
    private long earnedAt;
    private long charged;
    private long owed;

    /** With 0 bytes a month there is no limit. */
    public Budget(long bytesPerMonth, int relays, long now) {
        this.bytesPerMonth = bytesPerMonth;
        income = (double) bytesPerMonth / (32 * DAY);
        opensAt = isSet() ? now + (long) ((double) (relays * SESSION_BYTES) / income) : LONG_AGO;
        earnedAt = now;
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

    public void charge(long bytes, long now) {
        balance = balance(now) - (double) bytes;
        charged += bytes;
    }

    /** The batches that wait to be written will cost this much, which new batches may not plan to spend. */
    public void setOwed(long bytes) {
        owed = bytes;
    }

    /** The most that may wait for all relays that archive together, so that savings can always pay for it beside the live feed. */
    public long maxWaitingBytes() {
        return isSet() ? (long) (income * MAX_SAVED_MILLIS / 2) : Long.MAX_VALUE;
    }

    /** When more may be put on the line. */
    public long outOfDebtAt() {
        return balance >= 0 || !isSet() ? opensAt : Math.max(opensAt, earnedAt + (long) Math.ceil(-balance / income));
    }

    /** In bytes a millisecond. */
    double income() {
        return income;
    }

    double uncommitted(long now) {
        return now < opensAt ? 0 : balance(now) - (double) owed;
    }

    private double balance(long now) {
        balance = Math.min(income * MAX_SAVED_MILLIS, balance + income * (double) (now - earnedAt));
        earnedAt = now;
        return balance;
    }
}
