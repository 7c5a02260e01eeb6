package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/** Reads the fields of a UAT downlink. The payload's type says which it has, whatever state its aircraft is in. */
final class UatFields {
    private static final String LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ  ??";
    private static final double DEGREES_PER_STEP = 360.0 / (1 << 24);
    private static final int LAST_TYPE_WITH_POSITION = 10;

    /** A bit for each of the types 1, 2, 5 and 6, which also state the other kind of height. */
    private static final int TYPES_WITH_SECOND_HEIGHT = 0b110_0110;

    private UatFields() {}

    static boolean hasPosition(Reception heard) {
        return type(heard) <= LAST_TYPE_WITH_POSITION;
    }

    /** Payload types 1 and 3 carry the mode status, whose eight characters are the callsign and the squawk by turns. */
    static boolean hasModeStatus(Reception heard) {
        return heard.length() >= 34 && (type(heard) == 1 || type(heard) == 3);
    }

    static boolean statesCallsign(Reception heard) {
        return (heard.at(26) & 0x02) != 0;
    }

    static @Nullable Coordinates position(Reception heard) {
        int lat = heard.at(4) << 15 | heard.at(5) << 7 | heard.at(6) >> 1;
        int lon = (heard.at(6) & 1) << 23 | heard.at(7) << 15 | heard.at(8) << 7 | heard.at(9) >> 1;
        return !hasPosition(heard) || (lat == 0 && lon == 0)
                ? null
                : new Coordinates(
                        Math.IEEEremainder(lat * DEGREES_PER_STEP, 180), Coordinates.wrapped(lon * DEGREES_PER_STEP));
    }

    static boolean isOnTheGround(Reception heard) {
        return heard.at(12) >> 6 == 2;
    }

    /** Returns the GNSS height or the pressure altitude, or {@link MessageFields#NO_ALTITUDE}. */
    static int heightFeet(Reception heard, boolean gnss) {
        boolean comesFirst = gnss == ((heard.at(9) & 1) != 0);
        boolean stated = comesFirst
                ? hasPosition(heard)
                : heard.length() >= 34 && (TYPES_WITH_SECOND_HEIGHT >> type(heard) & 1) != 0;
        int at = comesFirst ? 10 : 29;
        int steps = stated ? heard.at(at) << 4 | heard.at(at + 1) >> 4 : 0;
        return steps == 0 ? MessageFields.NO_ALTITUDE : (steps - 1) * 25 - 1000;
    }

    /** Returns the callsign or the squawk, which is empty if the message does not state that one. */
    static String label(Reception heard, boolean callsign) {
        if (!hasModeStatus(heard) || statesCallsign(heard) != callsign) {
            return "";
        }
        StringBuilder letters = new StringBuilder();
        for (int at = 17; at < 23; at += 2) {
            int three = heard.at(at) << 8 | heard.at(at + 1);
            letters.append(LETTERS.charAt(three / 1600 % 40))
                    .append(LETTERS.charAt(three / 40 % 40))
                    .append(LETTERS.charAt(three % 40));
        }
        // The first character is the aircraft's category.
        String label = letters.substring(1).strip();
        return label.contains("?") ? "" : label;
    }

    private static int type(Reception heard) {
        return heard.at(0) >> 3;
    }
}
