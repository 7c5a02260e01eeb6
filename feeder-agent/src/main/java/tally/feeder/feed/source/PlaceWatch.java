package tally.feeder.feed.source;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Reception;
import tally.feeder.beast.Tracker;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.wire.Place;

/**
 * Passes receptions on, and now and then compares the place with the aircraft in them, in case the antenna has moved.
 */
public final class PlaceWatch implements ReceptionConsumer {
    private static final long SAMPLE_MILLIS = 5 * SECOND;
    /** The next sample follows this soon after one that contradicts the place. */
    private static final long SOON_MILLIS = 2 * MINUTE;

    private static final long SELDOM_MILLIS = HOUR;
    /** Nobody is there to weigh the verdict, so it rests on more aircraft than {@code check} needs. */
    private static final int MIN_AIRCRAFT = 5;

    private final @Nullable Place place;
    private final ReceptionConsumer consumer;
    private final StateLog log;
    private @Nullable Tracker sample;
    private long sampleAt;
    private boolean suspected;
    private boolean contradicted;

    public PlaceWatch(Host host, @Nullable Place place, ReceptionConsumer consumer) {
        this.place = place;
        this.consumer = consumer;
        log = new StateLog("place", new RateLimitedLog(host));
        sampleAt = place == null ? NEVER : host.now() + SAMPLE_MILLIS;
    }

    /** Returns the place that may be sent. */
    public @Nullable Place place() {
        return contradicted ? null : place;
    }

    public @Nullable Problem problem() {
        return contradicted ? ProblemKind.PLACE_CONTRADICTED.with() : null;
    }

    @Override
    public void add(Reception heard, long now) {
        if (sample != null) {
            sample.add(heard, now, null);
        }
        consumer.add(heard, now);
    }

    @Override
    public void beginEpoch(long now) {
        consumer.beginEpoch(now);
    }

    /** Begins or judges a sample when one is due. This needs no wake-up of its own. */
    public void poll(long now) {
        if (now >= sampleAt) {
            log.poll(now);
            Tracker taken = sample;
            sample = taken == null ? new Tracker() : null;
            sampleAt = now + (taken == null ? SAMPLE_MILLIS : judge(taken.positions()));
        }
    }

    /**
     * Returns how long to wait for the next sample. Only two samples in a row contradict the place, and one sample
     * clears it.
     */
    private long judge(List<Coordinates> aircraft) {
        if (aircraft.size() < MIN_AIRCRAFT) {
            return 5 * SOON_MILLIS;
        }
        boolean far = PlaceVerdict.of(requireNonNull(place).coordinates(), place.precisionMetres(), aircraft)
                == PlaceVerdict.CONTRADICTED;
        if (far && suspected && !contradicted) {
            log.bad(ProblemKind.PLACE_CONTRADICTED.with(), "Receptions are still sent.");
        } else if (!far && contradicted) {
            log.good("the aircraft fit it again, so it is sent.");
        }
        contradicted = far && suspected;
        suspected = far;
        return far ? SOON_MILLIS : SELDOM_MILLIS;
    }
}
