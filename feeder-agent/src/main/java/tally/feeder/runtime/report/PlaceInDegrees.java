package tally.feeder.runtime.report;

import java.math.BigDecimal;
import tally.feeder.wire.Place;

/** A place as the JSON reports show it. */
public record PlaceInDegrees(BigDecimal lat, BigDecimal lon, long alt, long precision) {
    private static final int DECIMALS = 7;

    public static PlaceInDegrees of(Place place) {
        return new PlaceInDegrees(
                BigDecimal.valueOf(place.latE7(), DECIMALS),
                BigDecimal.valueOf(place.lonE7(), DECIMALS),
                place.altMetres(),
                place.precisionMetres());
    }

    public Place toPlace() {
        return new Place(
                lat.movePointRight(DECIMALS).intValue(),
                lon.movePointRight(DECIMALS).intValue(),
                (int) alt,
                precision);
    }
}
