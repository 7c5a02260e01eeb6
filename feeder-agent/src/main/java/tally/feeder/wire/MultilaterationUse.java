package tally.feeder.wire;

import org.jspecify.annotations.Nullable;

/** Whether a multilateration server can use a receiver, and if not, why. The names are part of the status JSON. */
public enum MultilaterationUse {
    USABLE,
    NO_PLACE,
    ROUNDED_PLACE,
    UNKNOWN_CLOCK;

    /** {@code clock} is the number of a {@link ClockClass}, or a number from a later version. */
    public static MultilaterationUse of(@Nullable Place place, int clock) {
        if (place == null) {
            return NO_PLACE;
        } else if (place.precisionMetres() > 0) {
            return ROUNDED_PLACE;
        }
        return clock > ClockClass.UNKNOWN.number() && clock <= ClockClass.RADARCAPE_GPS.number()
                ? USABLE
                : UNKNOWN_CLOCK;
    }
}
