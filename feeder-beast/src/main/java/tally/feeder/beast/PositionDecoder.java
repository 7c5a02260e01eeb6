package tally.feeder.beast;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where aircraft are, from one antenna's receptions in the order of time. */
public final class PositionDecoder {
    private static final int MAX_AIRCRAFT = 1000;
    private static final double CPR_STEPS = 1 << 17;
    private static final double UAT_DEGREES_PER_STEP = 360.0 / (1 << 24);
    private static final long MAX_PAIR_GAP_MILLIS = 10_000;
    /** In this time no aircraft crosses half a zone, which is 83 km on the ground and four times that in the air. */
    private static final long MAX_REFERENCE_AGE_MILLIS = 300_000;

    /** A position, or in a half the fractions of a zone, and when it was heard. */
    private record Fix(Coordinates at, long millis) {}

    private static final class Aircraft {
        final @Nullable Fix[] airborneHalves = new Fix[2];

        @Nullable
        Fix position;
    }

    /** Least recently heard first. */
    private final Map<Integer, Aircraft> aircraft = new LinkedHashMap<>(16, 0.75f, true);

    /**
     * Returns the position that this reception gives, or null. One on the ground needs an earlier one of the same aircraft,
     * or else the place of the {@code antenna}.
     */
    public @Nullable Coordinates add(Reception heard, long millis, @Nullable Coordinates antenna) {
        MessageKind kind = MessageKind.of(heard);
        if (!(kind.isUatPosition() || (kind.isCpr() && AircraftAddress.parityOverlay(heard) == 0))) {
            return null;
        }
        Aircraft known = aircraft.computeIfAbsent(AircraftAddress.of(heard), address -> new Aircraft());
        if (aircraft.size() > MAX_AIRCRAFT) {
            aircraft.remove(aircraft.keySet().iterator().next());
        }
        Coordinates position = kind.isCpr()
                ? ofCpr(heard, known, kind == MessageKind.ODD_POSITION ? 1 : 0, millis, antenna)
                : ofUat(heard);
        known.position = position == null ? known.position : new Fix(position, millis);
        return position;
    }

    /** The last of each aircraft. */
    public List<Coordinates> positions() {
        List<Coordinates> positions = new ArrayList<>();
        for (Aircraft each : aircraft.values()) {
            if (each.position != null) {
                positions.add(each.position.at());
            }
        }
        return positions;
    }

    private static @Nullable Coordinates ofUat(Reception heard) {
        int lat = heard.at(4) << 15 | heard.at(5) << 7 | heard.at(6) >> 1;
        int lon = (heard.at(6) & 1) << 23 | heard.at(7) << 15 | heard.at(8) << 7 | heard.at(9) >> 1;
        return lat == 0 && lon == 0
                ? null
                : new Coordinates(
                        Math.IEEEremainder(lat * UAT_DEGREES_PER_STEP, 180),
                        Math.IEEEremainder(lon * UAT_DEGREES_PER_STEP, 360));
    }

    /** Compact position reporting. */
    private static @Nullable Coordinates ofCpr(
            Reception heard, Aircraft known, int odd, long millis, @Nullable Coordinates antenna) {
        int lat = (heard.at(6) & 3) << 15 | heard.at(7) << 7 | heard.at(8) >> 1;
        int lon = (heard.at(8) & 1) << 16 | heard.at(9) << 8 | heard.at(10);
        Coordinates half = new Coordinates(lat / CPR_STEPS, lon / CPR_STEPS);
        Coordinates last = ifRecent(known.position, millis, MAX_REFERENCE_AGE_MILLIS);
        if (heard.at(4) >> 3 < 9) {
            Coordinates reference = last != null ? last : antenna;
            return reference == null ? null : near(reference, half, odd, 90);
        }
        known.airborneHalves[odd] = new Fix(half, millis);
        Coordinates other = ifRecent(known.airborneHalves[1 - odd], millis, MAX_PAIR_GAP_MILLIS);
        Coordinates reference = other == null ? null : odd == 0 ? ofPair(half, other) : ofPair(other, half);
        reference = reference != null ? reference : last;
        return reference == null ? null : near(reference, half, odd, 360);
    }

    private static @Nullable Coordinates ifRecent(@Nullable Fix fix, long millis, long maxAgeMillis) {
        return fix != null && Math.abs(millis - fix.millis()) <= maxAgeMillis ? fix.at() : null;
    }

    /** The place nearest to the reference that has these fractions of its zone. */
    private static @Nullable Coordinates near(Coordinates reference, Coordinates half, int odd, double degrees) {
        double height = degrees / (60 - odd);
        double lat = height * (Math.rint(reference.lat() / height - half.lat()) + half.lat());
        double width = degrees / Math.max(1, longitudeZones(lat) - odd);
        double lon = width * (Math.rint(reference.lon() / width - half.lon()) + half.lon());
        return Math.abs(lat) > 90 ? null : new Coordinates(lat, Math.IEEEremainder(lon, 360));
    }

    /** The even one's place. Null if the two lie in bands with different numbers of zones. */
    private static @Nullable Coordinates ofPair(Coordinates even, Coordinates odd) {
        long band = Math.round(59 * even.lat() - 60 * odd.lat());
        double lat = Math.IEEEremainder(6 * (Math.floorMod(band, 60) + even.lat()), 360);
        double oddLat = Math.IEEEremainder(360.0 / 59 * (Math.floorMod(band, 59) + odd.lat()), 360);
        int zones = longitudeZones(lat);
        if (Math.abs(lat) > 90 || zones != longitudeZones(oddLat)) {
            return null;
        }
        long zone = Math.round(even.lon() * (zones - 1) - odd.lon() * zones);
        return new Coordinates(lat, Math.IEEEremainder(360.0 / zones * (Math.floorMod(zone, zones) + even.lon()), 360));
    }

    private static int longitudeZones(double lat) {
        double cosine = Math.cos(Math.toRadians(lat));
        return Math.abs(lat) >= 87
                ? 1
                : Math.min(59, (int) (2 * Math.PI / Math.acos(1 - (1 - Math.cos(Math.PI / 30)) / (cosine * cosine))));
    }
}
