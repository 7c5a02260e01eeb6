package tally.feeder.runtime.report;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Geoid;
import tally.feeder.wire.Place;

/** A place and a clock in words. What an owner would recognise comes first. */
public final class PlaceText {
    private PlaceText() {}

    public static String of(@Nullable Place place, Geoid geoid) {
        return place == null
                ? "no place"
                : degrees(place.latE7()) + ", " + degrees(place.lonE7()) + ", " + height(place, geoid) + ", "
                        + (place.precisionMetres() == 0 ? "exact" : "rounded to " + place.precisionMetres() + " m");
    }

    /** Returns where an antenna's times come from, given the label of its clock. */
    public static String ofClock(String clock) {
        String kind =
                switch (clock) {
                    case "dump1090" -> "timed by a software decoder such as readsb";
                    case "beast" -> "timed by a Mode-S Beast";
                    case "radarcape_12mhz" -> "timed by a Radarcape without GPS";
                    case "radarcape_gps" -> "timed by GPS";
                    default -> "not timed in a known way";
                };
        return kind + " (clock " + clock + ")";
    }

    private static String height(Place place, Geoid geoid) {
        String sent = place.altMetres() + " m above the ellipsoid";
        try {
            return Math.round(place.altMetres()
                            - geoid.metresAt(
                                    place.coordinates().lat(),
                                    place.coordinates().lon())) + " m above sea level (" + sent + ")";
        } catch (IOException noGrid) {
            return sent;
        }
    }

    private static String degrees(int e7) {
        return BigDecimal.valueOf(e7, 7).stripTrailingZeros().toPlainString();
    }

    /** Adds what a feeder's receiver info says. Without an info, the place, the clock and the software are all null. */
    public static void addInfo(
            TextPage page, @Nullable Place place, @Nullable String clock, @Nullable String software, Geoid geoid) {
        page.line("", of(place, geoid));
        if (clock != null) {
            page.line("", ofClock(clock) + "; " + software);
        }
    }
}
