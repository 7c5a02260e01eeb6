package tally.feeder.wire;

import java.util.Locale;

/** The kinds of counter that the network knows, in the order of their numbers on the wire. */
public enum ClockClass {
    UNKNOWN,
    DUMP1090,
    BEAST,
    RADARCAPE_12MHZ,
    RADARCAPE_GPS;

    /** Returns the label of a number from the wire, which may be a later version's. */
    public static String labelOf(int number) {
        return number < values().length ? values()[number].label() : "other (" + number + ")";
    }

    public int number() {
        return ordinal();
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
