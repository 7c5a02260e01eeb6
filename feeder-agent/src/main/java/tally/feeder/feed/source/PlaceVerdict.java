package tally.feeder.feed.source;

import java.util.Collection;
import tally.feeder.beast.Coordinates;

/**
 * What the aircraft that an antenna hears say about the place that is set for it. The running feeder and {@code check}
 * both judge by this rule.
 */
public enum PlaceVerdict {
    TOO_FEW_AIRCRAFT,
    FITS,
    /** Most aircraft lie beyond any horizon, and hardly any are near. */
    CONTRADICTED;

    private static final int MIN_AIRCRAFT = 3;

    /** This is beyond the horizon of any aircraft. */
    private static final double MAX_MEDIAN_KM = 600;

    /** Ducting and GPS spoofing can put most aircraft far away, so this many near ones confirm a place anyway. */
    private static final int CONFIRMING_AIRCRAFT = 2;

    /** An antenna that has moved by 600 km hardly ever hears an aircraft this near to its old place. */
    private static final double NEAR_KM = 200;

    /** Judges a place that the owner has rounded to {@code precisionMetres}. */
    public static PlaceVerdict of(Coordinates place, long precisionMetres, Collection<Coordinates> aircraft) {
        if (aircraft.size() < MIN_AIRCRAFT) {
            return TOO_FEW_AIRCRAFT;
        }
        double roundingKm = (double) precisionMetres / 1000;
        int near = 0;
        for (Coordinates each : aircraft) {
            near += place.kmTo(each) <= NEAR_KM + roundingKm ? 1 : 0;
        }
        return near >= CONFIRMING_AIRCRAFT || place.medianKmTo(aircraft) <= MAX_MEDIAN_KM + roundingKm
                ? FITS
                : CONTRADICTED;
    }
}
