package tally.feeder.status;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Place;

/** A place in words. */
public final class PlaceText {
    private PlaceText() {}

    public static String of(@Nullable Place place) {
        return place == null
                ? "no place"
                : degrees(place.latE7()) + ", " + degrees(place.lonE7()) + ", " + place.altMetres()
                        + " m above the ellipsoid, "
                        + (place.precisionMetres() == 0 ? "exact" : "rounded to " + place.precisionMetres() + " m");
    }

    /** What a receiver info says. Without one, all three are null. */
    static String ofInfo(@Nullable Place place, @Nullable String clock, @Nullable String software) {
        return of(place) + (clock == null ? "" : "; clock " + clock + "; " + software);
    }

    private static String degrees(int e7) {
        return BigDecimal.valueOf(e7, 7).stripTrailingZeros().toPlainString();
    }
}
