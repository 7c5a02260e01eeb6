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
    private long highest;
    private long lowest = Long.MAX_VALUE;

    /** {@code clock} is the number of the {@link ClockClass} that its feeder declares. */
    public ReceptionAges(SignedBatch batch, int clock) {
        this.batch = batch;
        gps = clock == ClockClass.RADARCAPE_GPS.number();
        maxMillis = clock == ClockClass.UNKNOWN.number() ? MAX_UNDECLARED_MILLIS : MAX_MILLIS;
        batch.forEach(heard -> {
            if (!heard.isUat() && heard.counter() != 0) {
                highest = Math.max(highest, heard.counter());
                lowest = Math.min(lowest, heard.counter());
            }
        });
    }

    /** By its counter, or where that says nothing by its place in the batch, which is then taken to span a second. */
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

    /** No reception in it is older. */
    public long spanMillis() {
        if (batch.count(true) > 0) {
            double[] oldest = {0};
            batch.forEach(heard -> oldest[0] = Math.max(oldest[0], millisOf(heard, 0)));
            return (long) Math.ceil(oldest[0]);
        }
        return (long) Math.ceil(Math.max(1000, isTimed() ? counterMillis(highest) - counterMillis(lowest) : 0));
    }

    /** Whether the 1090 MHz counters are a time. */
    public boolean isTimed() {
        return highest != 0 && counterMillis(highest) - counterMillis(lowest) <= (double) maxMillis;
    }

    /** The last reception's time by the receiver's own counter. */
    public long lastCounterMillis() {
        return (long) counterMillis(highest);
    }

    private double counterMillis(long counter) {
        return gps
                ? (double) (counter >> GPS_SECOND_SHIFT) * 1000
                        + (double) (counter & ((1L << GPS_SECOND_SHIFT) - 1)) / 1e6
                : (double) counter / TICKS_PER_MILLI;
    }
}
