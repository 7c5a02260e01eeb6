package tally.feeder.archive.query;

import tally.feeder.beast.Coordinates;
import tally.feeder.beast.Fix;
import tally.feeder.beast.MessageFields;

/** One point of a flight's track. A height that is not known is {@link MessageFields#NO_ALTITUDE}.
 *
 * @param joined whether a line may be drawn to it from the point before */
record Waypoint(Fix fix, int pressureFeet, int gnssFeet, boolean onTheGround, boolean joined) {
    long millis() {
        return fix.millis();
    }

    Coordinates at() {
        return fix.at();
    }

    /** Returns the GNSS height if it is known, and otherwise the pressure altitude. */
    int heightFeet() {
        return gnssFeet != MessageFields.NO_ALTITUDE ? gnssFeet : pressureFeet;
    }

    Waypoint apart() {
        return new Waypoint(fix, pressureFeet, gnssFeet, onTheGround, false);
    }
}
