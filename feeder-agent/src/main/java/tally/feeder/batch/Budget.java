package tally.feeder.batch;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.SECOND;

import tally.feeder.wire.Wire;

/**
 * The monthly budget. The balance earns a 32nd of it a day, holds less than a day's worth, and pays for all that crosses
 * the line, so no 31 days exceed it and nothing need be stored. The pace is what new batches may plan to cost: the
 * income, more while there are savings, and less while the balance is low.
 */
public final class Budget {
    /** The payload of a TCP segment where the MTU is 1,500. */
    public static final int SEGMENT_BYTES = 1448;
    /** TCP with timestamps, and IPv4. */
    public static final int HEADER_BYTES = 52;

    private static final long START_MILLIS = 10 * SECOND;
    /** The rest of the 32nd day covers the start, and what is charged just as the balance runs out. */
    private static final long MAX_SAVED_MILLIS = 23 * HOUR;
    /** Below this much income in the balance the pace slows. */
    private static final long RESERVE_MILLIS = 2 * SECOND;
    /** Savings are spent over about this long, so that a quiet night pays for a busy day. */
    private static final long SPENDING_MILLIS = 4 * HOUR;

    private static final long BURST_MILLIS = START_MILLIS - RESERVE_MILLIS;
    private static final int BATCH_OVERHEAD = Wire.BATCH_OVERHEAD + Wire.MESSAGE_OVERHEAD;

    private final long bytesPerMonth;
    /** Like the pace's rate, in bytes a millisecond. */
    private final double income;

    private double balance;
    private double pace;
    private double paceRate;
    private long earnedAt;
    private long charged;
    private int relays = 1;

    /** With 0 bytes a month there is no limit. */
    public Budget(long bytesPerMonth, long now) {
        this.bytesPerMonth = bytesPerMonth;
        income = (double) bytesPerMonth / (32 * DAY);
        balance = income * START_MILLIS;
        pace = income * BURST_MILLIS;
        earnedAt = now;
    }

    /** What a message of this length costs: itself, and each segment's headers and acknowledgement. */
    public static long lineBytes(long length) {
        return length + 2 * HEADER_BYTES * ((length + SEGMENT_BYTES - 1) / SEGMENT_BYTES);
    }

    /** What one batch with this many observation bytes costs for one relay. */
    public static long batchBytes(long observationBytes) {
        return lineBytes(observationBytes + BATCH_OVERHEAD);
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

    /** Each batch will cross the line this many times. */
    public void planFor(int relayCount) {
        relays = Math.max(1, relayCount);
    }

    public void charge(long bytes, long now) {
        earn(now);
        balance -= (double) bytes;
        charged += bytes;
    }

    /** When more may be put on the line. */
    public long solventAt() {
        return balance >= 0 || !isSet() ? LONG_AGO : earnedAt + (long) Math.ceil(-balance / income);
    }

    /** The observation bytes that may be sealed now if that spares thinning. */
    long burstAllowance(long now) {
        earn(now);
        return isSet() ? observationBytes(Math.min(pace, balance)) : Long.MAX_VALUE;
    }

    /** The observation bytes to thin to. It draws the burst down over several seconds. */
    long steadyAllowance() {
        return isSet()
                ? observationBytes(Math.min(Math.min(pace, balance), paceRate * SECOND + pace / 8))
                : Long.MAX_VALUE;
    }

    void plan(long observationBytes) {
        pace -= (double) (relays * batchBytes(observationBytes));
    }

    private long observationBytes(double spend) {
        long each = (long) spend / relays;
        long segments = (each + SEGMENT_BYTES + 2 * HEADER_BYTES - 1) / (SEGMENT_BYTES + 2 * HEADER_BYTES);
        return each - 2 * HEADER_BYTES * segments - BATCH_OVERHEAD * (1 + each / Wire.MAX_BATCH_BYTES);
    }

    private void earn(long now) {
        double elapsed = (double) (now - earnedAt);
        earnedAt = now;
        double surplus = balance - income * RESERVE_MILLIS;
        paceRate = Math.max(income / 4, income + surplus / (surplus > 0 ? SPENDING_MILLIS : 4 * RESERVE_MILLIS));
        balance = Math.min(income * MAX_SAVED_MILLIS, balance + income * elapsed);
        pace = Math.min(paceRate * BURST_MILLIS, pace + paceRate * elapsed);
    }
}
