package tally.feeder.source;

import static java.util.Objects.requireNonNull;
import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.ReceptionConsumer;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.PositionDecoder;
import tally.feeder.beast.Reception;
import tally.feeder.loop.Host;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.problem.StateLog;
import tally.feeder.wire.Place;

/** Passes receptions on, and now and then holds the place against the aircraft in them, in case the antenna has moved. */
public final class PlaceWatch implements ReceptionConsumer {
    private static final long SAMPLE_MILLIS = 5 * SECOND;
    /** After a start, a sample that decides nothing, or one that disagrees with what is believed. */
    private static final long SOON_MILLIS = 2 * MINUTE;

    private static final long SELDOM_MILLIS = HOUR;
    /** Their median is then safe from a few bad positions. */
    private static final int MIN_AIRCRAFT = 5;

    private final @Nullable Place place;
    private final ReceptionConsumer consumer;
    private final StateLog log;
    private @Nullable PositionDecoder sample;
    private long sampleAt;
    private boolean suspected;
    private boolean contradicted;

    public PlaceWatch(Host host, @Nullable Place place, ReceptionConsumer consumer) {
        this.place = place;
        this.consumer = consumer;
        log = new StateLog("place", new RateLimitedLog(host));
        sampleAt = place == null ? NEVER : host.now() + SAMPLE_MILLIS;
    }

    /** The place that may be sent. */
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

    /** It needs no turn of its own. */
    public void poll(long now) {
        if (now >= sampleAt) {
            log.poll(now);
            PositionDecoder taken = sample;
            sample = taken == null ? new PositionDecoder() : null;
            sampleAt = now + (taken == null ? SAMPLE_MILLIS : judge(taken.positions()));
        }
    }

    /** Returns when to look again. Only two samples in a row contradict the place, and one clears it. */
    private long judge(List<Coordinates> aircraft) {
        if (aircraft.size() < MIN_AIRCRAFT) {
            return 5 * SOON_MILLIS;
        }
        boolean far = requireNonNull(place).coordinates().medianKmTo(aircraft)
                > Coordinates.MAX_MEDIAN_KM + (double) place.precisionMetres() / 1000;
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
