package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Fix;
import tally.feeder.beast.Sighting;

/**
 * Makes one track of the positions that several feeders heard. Their clocks differ a little, so mixing their positions
 * would step back and forth. It follows one feeder for as long as that hears the aircraft.
 */
final class FlightPath {
    /** Another feeder takes over when the one that is followed has given no position for this long. */
    private static final long TAKE_OVER_MILLIS = 3 * SECOND;

    /** No line is drawn across a longer hole. */
    private static final long MAX_HOLE_MILLIS = MINUTE;

    /**
     * Within this time an aircraft does not turn back, so a position behind the last one is another feeder's copy of an
     * earlier one.
     */
    private static final long NO_TURN_MILLIS = 20 * SECOND;

    /** A track with this many points loses every other one. */
    private static final int MAX_POINTS = 2000;

    private final @Nullable Vicinity vicinity;
    private final boolean keepsPoints;
    private List<Waypoint> points = new ArrayList<>();
    private long spacingMillis = SECOND;
    private String followed = "";
    private @Nullable Waypoint last;
    private @Nullable Waypoint beforeLast;
    private @Nullable Approach nearest;
    private long count;

    FlightPath(@Nullable Vicinity vicinity, boolean keepsPoints) {
        this.vicinity = vicinity;
        this.keepsPoints = keepsPoints;
    }

    void add(String feeder, Fix fix, Sighting seen) {
        Waypoint before = last;
        if (before != null && isCopy(feeder, fix, before)) {
            return;
        }
        boolean joined = before != null
                && fix.millis() - before.millis() <= MAX_HOLE_MILLIS
                && before.fix().canReach(fix);
        Waypoint next = new Waypoint(fix, seen.pressureFeet(), seen.gnssFeet(), seen.onTheGround(), joined);
        if (vicinity != null) {
            approach(vicinity, before != null && joined ? before : next, next);
        }
        if (keepsPoints) {
            keep(next);
        }
        followed = feeder;
        beforeLast = joined ? before : null;
        last = next;
        count++;
    }

    long count() {
        return count;
    }

    /** Returns the nearest approach if that was within the vicinity, and otherwise null. */
    @Nullable
    Approach nearest() {
        return nearest;
    }

    List<Waypoint> points() {
        return points;
    }

    private boolean isCopy(String feeder, Fix fix, Waypoint before) {
        long elapsed = fix.millis() - before.millis();
        if (feeder.equals(followed)) {
            // Some decoders write every frame twice.
            return elapsed < 0
                    || (elapsed < SECOND
                            && (fix.at().equals(before.at())
                                    || (beforeLast != null && fix.at().equals(beforeLast.at()))));
        } else if (elapsed < TAKE_OVER_MILLIS) {
            return true;
        }
        Coordinates here = before.at();
        return beforeLast != null
                && elapsed < NO_TURN_MILLIS
                && here.kmNorthTo(beforeLast.at()) * here.kmNorthTo(fix.at())
                                + here.kmEastTo(beforeLast.at()) * here.kmEastTo(fix.at())
                        >= 0;
    }

    private void approach(Vicinity to, Waypoint from, Waypoint next) {
        double limitKm = (nearest == null ? to.metres() : nearest.metres()) / 1000;
        // Most of the sky is too far north or south, which is quick to tell.
        if (Math.abs(to.place().kmNorthTo(next.at())) - Math.abs(from.at().kmNorthTo(next.at())) <= limitKm) {
            Approach found = Approach.between(to.place(), from, next);
            nearest = found.metres() <= to.metres() && (nearest == null || found.metres() < nearest.metres())
                    ? found
                    : nearest;
        }
    }

    /** The last point is always the latest position. It is replaced until it lies far enough from the one before. */
    private void keep(Waypoint next) {
        int size = points.size();
        if (next.joined()
                && size >= 2
                && points.get(size - 1).joined()
                && points.get(size - 1).millis() - points.get(size - 2).millis() < spacingMillis) {
            points.set(size - 1, next);
        } else {
            points.add(next);
        }
        if (points.size() > MAX_POINTS) {
            List<Waypoint> fewer = new ArrayList<>();
            for (int i = 0; i < points.size(); i += 2) {
                fewer.add(i > 0 && !points.get(i - 1).joined() ? points.get(i).apart() : points.get(i));
            }
            points = fewer;
            spacingMillis *= 2;
        }
    }
}
