package tally.feeder.archive.query;

import tally.feeder.beast.Coordinates;
import tally.feeder.beast.MessageFields;

/**
 * The moment at which a flight was nearest to a place. A height that is not known is {@link
 * MessageFields#NO_ALTITUDE}.
 */
record Approach(long millis, double metres, int pressureFeet, int gnssFeet, boolean onTheGround) {
    /** Returns the nearest moment on the straight line between two points, which may be the same. */
    static Approach between(Coordinates place, Waypoint from, Waypoint to) {
        double north = place.kmNorthTo(from.at());
        double east = place.kmEastTo(from.at());
        double stepNorth = place.kmNorthTo(to.at()) - north;
        double stepEast = place.kmEastTo(to.at()) - east;
        double squared = stepNorth * stepNorth + stepEast * stepEast;
        double share = squared == 0 ? 0 : Math.max(0, Math.min(1, -(north * stepNorth + east * stepEast) / squared));
        Coordinates there = from.at().towards(to.at(), share);
        return new Approach(
                from.millis() + Math.round(share * (double) (to.millis() - from.millis())),
                1000 * place.kmTo(there),
                feet(from.pressureFeet(), to.pressureFeet(), share),
                feet(from.gnssFeet(), to.gnssFeet(), share),
                (share < 0.5 ? from : to).onTheGround());
    }

    /** Aircraft state their heights in steps of 25 ft, so the result is no finer. */
    private static int feet(int from, int to, double share) {
        if (from == MessageFields.NO_ALTITUDE || to == MessageFields.NO_ALTITUDE) {
            return share < 0.5 ? from : to;
        }
        return from + 25 * (int) Math.round(share * (to - from) / 25);
    }
}
