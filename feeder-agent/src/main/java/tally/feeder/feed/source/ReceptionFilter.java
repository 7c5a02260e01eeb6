package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.runtime.FlapDetector;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.ClockClass;

/** Sorts what a source's decoder finds: this antenna's own receptions go to the consumer, and the rest is counted. */
final class ReceptionFilter implements StreamListener {
    /** A line without a time of its own is stamped when it is read, which is true enough for this long. */
    private static final long MAX_UNSTAMPED_WAIT_MILLIS = 2 * SECOND;
    /** This many foreign frames in a row are the wrong port, and no longer strays. */
    private static final int MAX_FOREIGN_RUN = 20;

    private static final int NON_TRANSPONDER_SQUITTER = 18;
    private static final long UAT_TICKS_PER_SECOND = 1_000_000;

    private final Host host;
    private final SourceSetting setting;
    private final ReceptionConsumer consumer;
    private final @Nullable Timebase timebase;
    private final FlapDetector aggregate = new FlapDetector(10 * SECOND);
    private final DamageDetector damage = new DamageDetector();
    private final LoopDetector loop = new LoopDetector();
    private final long[] leftOut = new long[LeftOut.values().length];

    private long now;
    private long waitedMillis;
    private long receptions;
    private long receivedAt = LONG_AGO;
    private long validCount;
    private @Nullable StreamFormat format;

    // These fields describe the present connection. readsb announces no id for its own radio, which has id 0.
    private long announcedId;
    private long heardId;
    private boolean heardAny;
    private boolean stampsTime = true;
    /** What {@link #validCount} was when a serial port was last tuned. Rubbish before the first frame is no damage. */
    private long validCountAtTuning = -1;

    private int foreignRun;
    private LeftOut lastForeign = LeftOut.WRONG_BAND;

    ReceptionFilter(Host host, SourceSetting setting, ReceptionConsumer consumer) {
        this.host = host;
        this.setting = setting;
        this.consumer = consumer;
        timebase = setting.uat() ? null : new Timebase(setting, consumer, new RateLimitedLog(host));
    }

    void opened(long at) {
        loop.reset();
        announcedId = 0;
        heardAny = false;
        foreignRun = 0;
        format = null;
        if (timebase != null) {
            timebase.reopened(at);
        }
    }

    void serialTuned() {
        validCountAtTuning = validCount;
        damage.reset();
    }

    /** What is decoded next may have waited this long to be read. */
    void beforeRead(long at, long waited) {
        now = at;
        waitedMillis = waited;
    }

    void afterRead() {
        if (timebase != null) {
            if (aggregate.ends(now)) {
                timebase.receiverChanged(now);
            }
            timebase.review(isUat() && !heardAny, now);
        }
    }

    @Override
    public void reception(Reception heard, StreamFormat arrivedAs) {
        format = arrivedAs;
        LeftOut why;
        boolean stale = waitedMillis > Timers.MAX_BATCH_AGE_MILLIS;
        if (stale || damage.isDamaged(now)) {
            why = stale ? LeftOut.STALE : LeftOut.DAMAGED_STREAM;
            if (timebase != null && arrivedAs != StreamFormat.UAT) {
                timebase.receptionsWithheld(now);
            }
        } else if (heard.counter() > 0 && loop.withholds(heard, ticksPerSecond(heard), now)) {
            // A repeat is withheld before anything else sees it, since it would pass for a second receiver or a second
            // clock.
            why = LeftOut.FEEDBACK_LOOP;
        } else {
            why = arrivedAs == StreamFormat.UAT ? screenUat(heard) : screen1090(heard, arrivedAs);
        }
        if (why != null) {
            leftOut(why);
            return;
        }
        validCount++;
        damage.whole();
        foreignRun = 0;
        receptions++;
        receivedAt = now;
        consumer.add(heard, now);
    }

    private long ticksPerSecond(Reception heard) {
        return timebase == null || heard.isUat() ? UAT_TICKS_PER_SECOND : timebase.ticksPerSecond();
    }

    private @Nullable LeftOut screenUat(Reception heard) {
        stampsTime = heard.counter() == Reception.NO_TIME;
        if (stampsTime) {
            heard.setCounter(host.wallMillis() * 1000 & Reception.COUNTER_MASK);
        }
        return stampsTime && waitedMillis > MAX_UNSTAMPED_WAIT_MILLIS ? LeftOut.STALE : null;
    }

    private @Nullable LeftOut screen1090(Reception heard, StreamFormat arrivedAs) {
        if (timebase == null) {
            return LeftOut.WRONG_BAND;
        }
        // Conversions from UAT are DF18. In BEAST they are known even before the first timed frame has come.
        if (heard.counter() == 0
                && (timebase.isTimed()
                        || (arrivedAs == StreamFormat.BEAST
                                && heard.format() == Reception.MODE_S_LONG
                                && heard.downlinkFormat() == NON_TRANSPONDER_SQUITTER))) {
            return LeftOut.UNTIMED;
        }
        // Ids are compared only here, so the ids of forwarded results and conversions do not count.
        if (heardAny && announcedId != heardId) {
            aggregate.noteEvent(now);
            timebase.receiverChanged(now);
        }
        heardAny = true;
        heardId = announcedId;
        if (aggregate.isActive()) {
            return LeftOut.AGGREGATE;
        }
        timebase.observe(heard.counter(), arrivedAs, now);
        return null;
    }

    @Override
    public void receiverId(long id) {
        announcedId = id;
    }

    @Override
    public void counterStatus(CounterStatus status) {
        if (timebase != null && !damage.isDamaged(now)) {
            timebase.statusSays(status, now);
        }
    }

    @Override
    public void leftOut(LeftOut why) {
        leftOut[why.ordinal()]++;
        switch (why) {
            case OTHER_FRAMES, TORN_FRAMES, BAD_LINES, OVERLONG_LINES -> {}
            case MLAT_RESULTS, CONVERTED_UAT, WRONG_BAND -> {
                foreignRun = Math.min(MAX_FOREIGN_RUN, foreignRun + 1);
                lastForeign = why;
                deviceFrame();
            }
            default -> deviceFrame();
        }
    }

    @Override
    public void deviceFrame() {
        validCount++;
        damage.whole();
    }

    @Override
    public void damage() {
        if (validCount != validCountAtTuning) {
            damage.torn(now);
        }
    }

    @Override
    public void strayBytes(int count) {
        leftOut[LeftOut.STRAY_BYTES.ordinal()] += count;
    }

    /** Counts the frames and lines that only a receiver or a decoder would send. */
    long validCount() {
        return validCount;
    }

    boolean isDamaged() {
        return damage.isDamaged(now);
    }

    boolean hasSentHeartbeats() {
        return leftOut[LeftOut.HEARTBEATS.ordinal()] > 0;
    }

    /** Returns why a stream of valid frames is withheld in whole or in part, or null. */
    @Nullable
    Problem streamProblem() {
        if (isDamaged()) {
            return (setting.endpoint() == null ? ProblemKind.DAMAGED_SERIAL : ProblemKind.DAMAGED_STREAM)
                    .with(DamageDetector.MAX_TORN, DamageDetector.WINDOW_FRAMES);
        } else if (aggregate.isActive()) {
            return ProblemKind.AGGREGATE.with();
        } else if (loop.isLooping(now)) {
            return ProblemKind.FEEDBACK_LOOP.with();
        } else if (foreignRun < MAX_FOREIGN_RUN || heardAny) {
            return null;
        }
        return switch (lastForeign) {
            case MLAT_RESULTS -> ProblemKind.ONLY_RESULTS.with(setting.portAdvice());
            // A decoder's own port carries conversions too, and under an empty sky nothing else.
            case CONVERTED_UAT ->
                !setting.uat() && setting.isOnUsualPort()
                        ? null
                        : ProblemKind.ONLY_CONVERSIONS.with(setting.portAdvice());
            default -> ProblemKind.WRONG_BAND.with(setting.portAdvice());
        };
    }

    /** Returns whether receptions get their time from the moment at which they are read. */
    boolean stampsTime() {
        return stampsTime && isUat();
    }

    boolean isUntimed() {
        return timebase != null && timebase.isUntimed();
    }

    /** Returns whether this is a UAT source, where silence is ordinary because dump978 sends no heartbeats. */
    boolean isUat() {
        return timebase == null || format == StreamFormat.UAT;
    }

    ClockClass clock() {
        return timebase == null ? ClockClass.UNKNOWN : timebase.clock();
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
