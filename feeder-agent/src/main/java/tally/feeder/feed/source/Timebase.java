package tally.feeder.feed.source;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.SECOND;

import org.jspecify.annotations.Nullable;
import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.StreamFormat;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.runtime.FlapDetector;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.wire.ClockClass;

/** Follows the 1090 MHz counter: begins an epoch when it breaks, and knows what can truthfully be said of it. */
final class Timebase {
    private final SourceSetting setting;
    private final @Nullable ClockClass stated;
    private final ReceptionConsumer consumer;
    private final StateLog log;
    private final FlapDetector twoClocks = new FlapDetector(10 * SECOND);
    private final CounterRate rate = new CounterRate();

    private @Nullable StreamFormat format;
    private @Nullable CounterStatus lastStatus;
    /** What two status frames in a row have said. */
    private @Nullable CounterStatus status;

    private ClockEvidence evidence;
    private long ticksPerSecond;
    private long highest;
    private long newest;
    private boolean timed;
    private boolean untimed;
    private boolean epochUsed;

    Timebase(SourceSetting setting, ReceptionConsumer consumer, RateLimitedLog log) {
        this.setting = setting;
        this.stated = setting.clock();
        this.consumer = consumer;
        this.log = new StateLog(setting.subject(), log);
        evidence = presentEvidence();
        updateTicks();
    }

    /** Call before the reception goes to the consumer. */
    void observe(long counter, StreamFormat arrivedAs, long now) {
        format = arrivedAs;
        untimed = counter == 0;
        if (!untimed) {
            if (highest - counter > ticksPerSecond) {
                restartCounter(now);
            }
            rate.check(counter);
            highest = Math.max(highest, counter);
            newest = counter;
            timed = true;
        }
        epochUsed = true;
    }

    /** One frame alone is not believed: a damaged type byte makes a status frame of any long reception. */
    void statusSays(CounterStatus said, long now) {
        if (said == lastStatus && said != status) {
            if (status != null && status.countsAsGps() != said.countsAsGps()) {
                beginEpoch(now);
                rate.forget();
            }
            status = said;
        }
        lastStatus = said;
    }

    /**
     * Begins a new epoch, because the counter may be reset among the withheld receptions and pass its old value again.
     */
    void receptionsWithheld(long now) {
        beginEpoch(now);
    }

    void reopened(long now) {
        timed = false;
        receiverChanged(now);
    }

    void receiverChanged(long now) {
        beginEpoch(now);
        rate.restart();
        status = null;
        lastStatus = null;
        updateTicks();
    }

    /** Call after each read. */
    void review(boolean uatOnly, long now) {
        log.poll(now);
        if (newest != 0) {
            rate.sample(newest, now);
            newest = 0;
        }
        long before = ticksPerSecond;
        updateTicks();
        if (ticksPerSecond > before) {
            // What looked like a step back of a second at 12 MHz was only 11 ms of GPS time.
            twoClocks.forget();
        }
        if (twoClocks.ends(now)) {
            beginEpoch(now);
        }
        ClockEvidence found = uatOnly ? ClockEvidence.OTHER_FORMAT : presentEvidence();
        if (found != evidence) {
            declare(found);
        }
    }

    long ticksPerSecond() {
        return ticksPerSecond;
    }

    /** Returns whether this connection has had a counter. */
    boolean isTimed() {
        return timed;
    }

    boolean isUntimed() {
        return untimed;
    }

    ClockClass clock() {
        return evidence == ClockEvidence.SETTING ? requireNonNull(stated) : evidence.clock();
    }

    private void declare(ClockEvidence found) {
        ClockClass before = clock();
        evidence = found;
        if (found == ClockEvidence.UNTIMED) {
            log.bad(ProblemKind.UNTIMED.with(setting.timingAdvice()), "They are still sent.");
        } else if (found == ClockEvidence.TWO_CLOCKS) {
            log.bad(ProblemKind.TWO_CLOCKS.with(), "Receptions are still sent.");
        } else if (clock() != before) {
            log.good("the clock is now declared " + clock().label() + ": " + found.reason() + ".");
        }
    }

    /** What the stream shows to be untrue is not declared, whatever the owner has set. */
    private ClockEvidence presentEvidence() {
        if (untimed) {
            return ClockEvidence.UNTIMED;
        } else if (twoClocks.isActive()) {
            return ClockEvidence.TWO_CLOCKS;
        } else if (status == CounterStatus.GPS_WITHOUT_FIX) {
            return ClockEvidence.NO_FIX;
        } else if (rate.kind() == CounterRate.Kind.OTHER) {
            return ClockEvidence.OTHER_RATE;
        }
        ClockEvidence claim = stated != null ? ClockEvidence.SETTING : evidenceOfStream();
        ClockClass claimed = stated != null ? stated : claim.clock();
        if (claimed == ClockClass.RADARCAPE_GPS) {
            return rate.excludesGps() ? ClockEvidence.NOT_GPS : claim;
        }
        return claimed != ClockClass.UNKNOWN && rate.kind() == CounterRate.Kind.GPS ? ClockEvidence.NOT_12MHZ : claim;
    }

    private ClockEvidence evidenceOfStream() {
        if (status == CounterStatus.GPS) {
            return ClockEvidence.GPS_STATUS;
        } else if (status == CounterStatus.RADARCAPE_12MHZ) {
            return ClockEvidence.RADARCAPE_STATUS;
        } else if (format == StreamFormat.VENDOR_AVR) {
            return ClockEvidence.OTHER_FORMAT;
        } else if (rate.kind() == CounterRate.Kind.GPS && status == null) {
            return ClockEvidence.GPS_RATE;
        } else if (setting.endpoint() == null) {
            return format == StreamFormat.BEAST ? ClockEvidence.SERIAL_BEAST : ClockEvidence.OTHER_FORMAT;
        }
        return ClockEvidence.DECODER;
    }

    private void restartCounter(long now) {
        twoClocks.noteEvent(now);
        if (!twoClocks.isActive()) {
            beginEpoch(now);
        }
        highest = 0;
    }

    private void beginEpoch(long now) {
        if (epochUsed) {
            consumer.beginEpoch(now);
        }
        epochUsed = false;
        highest = 0;
        rate.allowGps();
    }

    private void updateTicks() {
        boolean gps = status != null
                ? status.countsAsGps()
                : stated == ClockClass.RADARCAPE_GPS || rate.kind() == CounterRate.Kind.GPS;
        ticksPerSecond = gps ? CounterRate.TICKS_GPS : CounterRate.TICKS_12MHZ;
    }
}
