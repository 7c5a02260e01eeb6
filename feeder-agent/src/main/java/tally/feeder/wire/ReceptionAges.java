package tally.feeder.wire;

import tally.feeder.beast.Reception;

/** How long before its batch was sealed each reception was heard. */
public final class ReceptionAges {
    private static final double TICKS_PER_MILLI = 12_000;
    private static final int GPS_SECOND_SHIFT = 30;
    /** After a pause, a batch may hold half a minute. */
    public static final long MAX_MILLIS = 32_000;
    /** If the kind of counter is not declared, no more is believed than a batch is ever gathered for. */
    private static final long MAX_UNDECLARED_MILLIS = 6000;

    private final SignedBatch batch;
    private final boolean gps;
    private final long maxMillis;
    private final boolean declared;
    private long highest;
    private long lowest = Long.MAX_VALUE;

    /** {@code clock} is the number of the {@link ClockClass} that its feeder declares. */
    public ReceptionAges(SignedBatch batch, int clock) {
        this.batch = batch;
        gps = clock == ClockClass.RADARCAPE_GPS.number();
        declared = clock != ClockClass.UNKNOWN.number();
        maxMillis = declared ? MAX_MILLIS : MAX_UNDECLARED_MILLIS;
        batch.forEach(heard -> {
            if (!heard.isUat() && heard.counter() != 0) {
                highest = Math.max(highest, heard.counter());
                lowest = Math.min(lowest, heard.counter());
            }
        });
    }

    /**
     * Returns a reception's age by its counter. If the counter says nothing, the batch is taken to span a second, and
     * the index decides.
     */
    public double millisOf(Reception heard, int index) {
        if (heard.isUat()) {
            long micros = (batch.wallMillis() * 1000 - heard.counter()) & Reception.COUNTER_MASK;
            if (micros <= MAX_MILLIS * 1000) {
                return (double) micros / 1000;
            }
        } else if (heard.counter() != 0 && isTimed()) {
            return counterMillis(highest) - counterMillis(heard.counter());
        }
        return 1000.0 * (double) (batch.count() - 1 - index) / (double) batch.count();
    }

    /** Returns an age that no reception in the batch exceeds. */
    public long spanMillis() {
        return Math.max(spanMillis(false), batch.count(true) > 0 ? spanMillis(true) : 0);
    }

    /** Returns an age that no reception of one band exceeds. It is a second at least. */
    public long spanMillis(boolean uat) {
        double[] oldest = {!uat && isTimed() ? counterMillis(highest) - counterMillis(lowest) : 0};
        if (uat) {
            batch.forEach(heard -> oldest[0] = Math.max(oldest[0], heard.isUat() ? millisOf(heard, 0) : 0));
        }
        return (long) Math.ceil(Math.max(1000, oldest[0]));
    }

    /** Returns whether the batch's 1090 MHz counters can be taken for times. */
    public boolean isTimed() {
        return highest != 0 && counterMillis(highest) - counterMillis(lowest) <= (double) maxMillis;
    }

    /** Returns whether the batch's counters are times, of a kind that its feeder has declared. */
    public boolean hasDeclaredCounter() {
        return declared && isTimed();
    }

    /** Returns the last reception's time by the receiver's own counter. */
    public long lastCounterMillis() {
        return (long) counterMillis(highest);
    }

    private double counterMillis(long counter) {
        return gps
                ? (double) (counter >> GPS_SECOND_SHIFT) * 1000
                        + (double) (counter & ((1L << GPS_SECOND_SHIFT) - 1)) / 1e6
                : (double) counter / TICKS_PER_MILLI;
    }

    /** Returns the first reception's time by the receiver's own counter. */
    public long firstCounterMillis() {
        return (long) counterMillis(lowest);
    }

    /** Returns the longest time between two 1090 MHz receptions that follow each other in the batch. */
    public long longestPauseMillis() {
        double[] latestAndLongest = {counterMillis(lowest), 0};
        batch.forEach(heard -> {
            if (!heard.isUat() && heard.counter() != 0) {
                double millis = counterMillis(heard.counter());
                latestAndLongest[1] = Math.max(latestAndLongest[1], millis - latestAndLongest[0]);
                latestAndLongest[0] = Math.max(latestAndLongest[0], millis);
            }
        });
        return (long) latestAndLongest[1];
    }
}
