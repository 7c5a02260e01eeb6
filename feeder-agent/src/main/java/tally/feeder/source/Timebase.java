package tally.feeder.source;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;

import org.jspecify.annotations.Nullable;
import tally.feeder.batch.ReceptionConsumer;
import tally.feeder.beast.RadarcapeTime;
import tally.feeder.beast.StreamFormat;
import tally.feeder.limit.FlapDetector;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.wire.ClockClass;

/** Follows the 1090 MHz counter: begins an epoch when it breaks, and knows what can truthfully be said of it. */
final class Timebase {
    /** A stream counts as untimed if its receptions have had no counter for this long, or never had one. */
    private static final long UNTIMED_MILLIS = 10 * MINUTE;

    private final String subject;
    private final boolean serial;
    private final @Nullable ClockClass stated;
    private final ReceptionConsumer consumer;
    private final RateLimitedLog log;
    private final FlapDetector twoClocks = new FlapDetector();
    private final CounterRate rate = new CounterRate();
    private @Nullable StreamFormat format;
    private @Nullable RadarcapeTime radarcape;
    private long ticksPerSecond = CounterRate.TICKS_12MHZ;
    private long highest;
    private long newest;
    private long timedAt = LONG_AGO;
    private boolean untimed;
    private boolean saidUntimed;
    private boolean epochUsed;

    /** {@code stated} is the owner's word on the clock, or null to find out. */
    Timebase(
            String subject,
            boolean serial,
            @Nullable ClockClass stated,
            ReceptionConsumer consumer,
            RateLimitedLog log) {
        this.subject = subject;
        this.serial = serial;
        this.stated = stated;
        this.consumer = consumer;
        this.log = log;
        updateTicks();
    }

    /** Call before the reception goes to the consumer. */
    void observe(long counter, StreamFormat arrivedAs, long now) {
        format = arrivedAs;
        if (counter == 0) {
            untimed = now - timedAt > UNTIMED_MILLIS;
        } else {
            if (highest - counter > ticksPerSecond) {
                restartCounter(now);
            }
            highest = Math.max(highest, counter);
            newest = counter;
            timedAt = now;
            untimed = false;
        }
        epochUsed = true;
    }

    void radarcapeSays(RadarcapeTime time, long now) {
        if (radarcape != null && radarcape != time) {
            restartCounter(now);
        }
        radarcape = time;
        updateTicks();
    }

    /** The source was reopened, or another receiver speaks through it. */
    void receiverChanged(long now) {
        cut(now);
        rate.restart();
        radarcape = null;
        timedAt = LONG_AGO;
        updateTicks();
    }

    /** Call after each read. */
    void review(long now) {
        if (newest != 0) {
            rate.sample(newest, now);
            newest = 0;
            long before = ticksPerSecond;
            updateTicks();
            if (ticksPerSecond > before) {
                // What looked like a second back at 12 MHz was 11 ms of GPS time.
                twoClocks.forget();
            }
        }
        if (twoClocks.ends(now)) {
            cut(now);
            log.recovered(subject + ": the counter is steady again, so its clock is declared again.");
        }
        if (untimed && !saidUntimed) {
            saidUntimed = true;
            log.trouble(subject, ProblemKind.UNTIMED.with(), "A decoder's BEAST port, 30005, would give timing.");
        }
    }

    boolean isUntimed() {
        return untimed;
    }

    /** What the stream shows to be untrue is not declared, whatever the owner has set. */
    ClockClass clock() {
        if (untimed || twoClocks.isActive()) {
            return ClockClass.UNKNOWN;
        } else if (stated != null) {
            return stated;
        } else if (radarcape != null) {
            return switch (radarcape) {
                case TWELVE_MHZ -> ClockClass.RADARCAPE_12MHZ;
                case GPS -> ClockClass.RADARCAPE_GPS;
                case EMULATED_GPS -> ClockClass.UNKNOWN;
            };
        } else if (format == StreamFormat.VENDOR_AVR || rate.kind() == CounterRate.Kind.OTHER) {
            return ClockClass.UNKNOWN;
        } else if (rate.kind() == CounterRate.Kind.GPS) {
            return ClockClass.RADARCAPE_GPS;
        } else if (serial) {
            return format == StreamFormat.BEAST ? ClockClass.BEAST : ClockClass.UNKNOWN;
        }
        return ClockClass.DUMP1090;
    }

    private void restartCounter(long now) {
        if (twoClocks.beginsWithEvent(now)) {
            log.trouble(
                    subject,
                    ProblemKind.TWO_CLOCKS.with(),
                    "Receptions are still sent, with the clock declared unknown. Is another receiver fed into this decoder?");
        }
        if (!twoClocks.isActive()) {
            cut(now);
        }
        highest = 0;
    }

    private void cut(long now) {
        if (epochUsed) {
            consumer.beginEpoch(now);
        }
        epochUsed = false;
        highest = 0;
    }

    private void updateTicks() {
        boolean gps = radarcape != null
                ? radarcape != RadarcapeTime.TWELVE_MHZ
                : stated == ClockClass.RADARCAPE_GPS || rate.kind() == CounterRate.Kind.GPS;

        ticksPerSecond = gps ? CounterRate.TICKS_GPS : CounterRate.TICKS_12MHZ;
    }
}
