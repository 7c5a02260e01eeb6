package tally.feeder.cli.setup;

import java.util.Collection;
import java.util.List;
import tally.feeder.beast.Coordinates;
import tally.feeder.feed.source.PlaceVerdict;
import tally.feeder.runtime.log.Format;
import tally.feeder.wire.Place;

/** Compares the place that is sent with the aircraft that are heard, and with the place that a decoder was told. */
final class PlaceCheck {

    private static final double MAX_DIFFERENCE_KM = 1;

    private final Place place;
    private final Coordinates ours;
    private final Checklist list;

    PlaceCheck(Place place, Checklist list) {
        this.place = place;
        this.list = list;
        ours = place.coordinates();
    }

    void against(Collection<Coordinates> aircraft) {
        PlaceVerdict verdict = PlaceVerdict.of(ours, place.precisionMetres(), aircraft);
        if (verdict != PlaceVerdict.TOO_FEW_AIRCRAFT) {
            double km = ours.medianKmTo(aircraft);
            String finding = aircraft.size() + " aircraft are a median " + Format.count(Math.round(km)) + " km away";
            list.step(
                    "place",
                    verdict == PlaceVerdict.CONTRADICTED
                            ? finding + ", which no antenna can hear; " + advice(aircraft)
                            : null,
                    finding);
        }
    }

    void against(Autodetect.Found decoders) {
        double km = ours.kmTo(decoders.coordinates());
        if (km > MAX_DIFFERENCE_KM + (double) place.precisionMetres() / 1000) {
            list.warn(
                    "place",
                    decoders.file() + " has " + decoders.lat() + ", " + decoders.lon() + ", which is "
                            + Math.round(10 * km) / 10.0 + " km from it; one of the two is wrong");
        }
    }

    private String advice(Collection<Coordinates> aircraft) {
        String best = "neither swapping lat and lon nor another sign would fit, so look the place up again";
        double bestKm = Double.MAX_VALUE;
        for (int change = 1; change < 8; change++) {
            boolean swap = (change & 4) != 0;
            double lat = (swap ? ours.lon() : ours.lat()) * ((change & 1) == 0 ? 1 : -1);
            double lon = (swap ? ours.lat() : ours.lon()) * ((change & 2) == 0 ? 1 : -1);
            Coordinates changed = new Coordinates(lat, lon);
            double km = changed.medianKmTo(aircraft);
            if (Math.abs(lat) <= 90
                    && km < bestKm
                    && PlaceVerdict.of(changed, place.precisionMetres(), aircraft) == PlaceVerdict.FITS) {
                bestKm = km;
                String signs = List.of(
                                "", "the other sign for lat", "the other sign for lon", "the other signs for both")
                        .get(change & 3);
                best = (swap ? "swapping lat and lon" + (signs.isEmpty() ? "" : ", and then ") : "") + signs
                        + " would fit";
            }
        }
        return best;
    }
}
