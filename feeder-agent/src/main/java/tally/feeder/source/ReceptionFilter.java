package tally.feeder.source;

import static tally.feeder.limit.Millis.LONG_AGO;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.ReceptionConsumer;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.RadarcapeTime;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;
import tally.feeder.host.Host;
import tally.feeder.limit.FlapDetector;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.ClockClass;

/** Sorts what a source's decoder finds: this antenna's own receptions go to the consumer, and the rest is counted. */
final class ReceptionFilter implements StreamListener {
    private final Host host;
    private final ReceptionConsumer consumer;
    private final @Nullable Timebase timebase;
    private final FlapDetector aggregate = new FlapDetector();
    private final long[] leftOut = new long[LeftOut.values().length];
    private long now;
    private long receptions;
    private long receivedAt = LONG_AGO;
    private long validCount;
    private @Nullable StreamFormat format;

    // Of the present connection. readsb announces no id for its own radio, which has id 0.
    private long announcedId;
    private long heardId;
    private boolean heardAny;
    private long mlatResults;
    private boolean wrongBand;
    private boolean stampsTime = true;

    /** The UAT source has no timebase. */
    ReceptionFilter(Host host, ReceptionConsumer consumer, @Nullable Timebase timebase) {
        this.host = host;
        this.consumer = consumer;
        this.timebase = timebase;
    }

    void opened(long at) {
        announcedId = 0;
        heardAny = false;
        mlatResults = 0;
        wrongBand = false;
        format = null;
        if (timebase != null) {
            timebase.receiverChanged(at);
        }
    }

    void beforeRead(long at) {
        now = at;
    }

    void afterRead() {
        if (timebase != null) {
            if (aggregate.ends(now)) {
                timebase.receiverChanged(now);
            }
            timebase.review(now);
        }
    }

    @Override
    public void reception(Reception heard, StreamFormat arrivedAs) {
        validCount++;
        format = arrivedAs;
        if (arrivedAs == StreamFormat.UAT) {
            stampsTime = heard.counter() == Reception.NO_TIME;
            if (stampsTime) {
                heard.setCounter(host.wallMillis() * 1000 & Reception.COUNTER_MASK);
            }
        } else if (timebase == null) {
            wrongBand = true;
            leftOut(LeftOut.WRONG_BAND);
            return;
        } else if (isFromOneReceiver(timebase)) {
            timebase.observe(heard.counter(), arrivedAs, now);
        } else {
            leftOut(LeftOut.AGGREGATE);
            return;
        }
        receptions++;
        receivedAt = now;
        consumer.add(heard, now);
    }

    /** Ids are compared only when a real reception comes, so those of forwarded results and conversions don't count. */
    private boolean isFromOneReceiver(Timebase counters) {
        if (heardAny && announcedId != heardId) {
            aggregate.beginsWithEvent(now);
            counters.receiverChanged(now);
        }
        heardAny = true;
        heardId = announcedId;
        return !aggregate.isActive();
    }

    @Override
    public void receiverId(long id) {
        announcedId = id;
    }

    @Override
    public void radarcapeStatus(RadarcapeTime time) {
        if (timebase != null) {
            timebase.radarcapeSays(time, now);
        }
    }

    @Override
    public void leftOut(LeftOut why) {
        leftOut[why.ordinal()]++;
        mlatResults += why == LeftOut.MLAT_RESULTS ? 1 : 0;
        validCount += switch (why) {
            case OTHER_FRAMES, TORN_FRAMES, BAD_LINES, OVERLONG_LINES -> 0;
            default -> 1;
        };
    }

    /** Counts the frames and lines that only a receiver or a decoder would send. */
    long validCount() {
        return validCount;
    }

    /** Why a stream that makes sense is still not this antenna's, or null. */
    @Nullable
    Problem objection() {
        if (aggregate.isActive()) {
            return ProblemKind.AGGREGATE.with();
        } else if (wrongBand) {
            return ProblemKind.WRONG_BAND.with();
        } else if (!heardAny && mlatResults >= 20) {
            return ProblemKind.ONLY_RESULTS.with();
        }
        return null;
    }

    /** Whether receptions get their time from the moment at which they are read. */
    boolean stampsTime() {
        return stampsTime && isUat();
    }

    boolean isUntimed() {
        return timebase != null && timebase.isUntimed();
    }

    /** Whether silence is ordinary here: dump978 sends no heartbeats. */
    boolean isUat() {
        return timebase == null || format == StreamFormat.UAT;
    }

    ClockClass clock() {
        return timebase == null || (isUat() && !heardAny) ? ClockClass.UNKNOWN : timebase.clock();
    }

    @Nullable
    StreamFormat format() {
        return format;
    }

    long receptions() {
        return receptions;
    }

    long receivedAt() {
        return receivedAt;
    }

    Map<LeftOut, Long> leftOutCounts() {
        Map<LeftOut, Long> counts = new EnumMap<>(LeftOut.class);
        for (LeftOut why : LeftOut.values()) {
            counts.put(why, leftOut[why.ordinal()]);
        }
        return counts;
    }
}
