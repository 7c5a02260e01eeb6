package tally.feeder.beast;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the airborne aircraft are, from receptions that all came within a few seconds. It needs no reference place. */
public final class PositionDecoder {
    private static final int MAX_AIRCRAFT = 2000;
    private static final double CPR_STEPS = 1 << 17;
    private static final double UAT_DEGREES_PER_STEP = 360.0 / (1 << 24);

    /** By address: the even and the odd position, as fractions of a zone. */
    private final Map<Integer, @Nullable Coordinates[]> halves = new HashMap<>();

    private final Map<Integer, Coordinates> positions = new HashMap<>();

    public void add(Reception heard) {
        MessageKind kind = MessageKind.of(heard);
        if (halves.size() + positions.size() >= 2 * MAX_AIRCRAFT) {
            return;
        } else if (kind.isUatPosition()) {
            addUat(heard);
        } else if (kind.isCpr() && heard.at(4) >> 3 >= 9) {
            @Nullable
            Coordinates[] pair = halves.computeIfAbsent(AircraftAddress.of(heard), address -> new Coordinates[2]);
            int lat = (heard.at(6) & 3) << 15 | heard.at(7) << 7 | heard.at(8) >> 1;
            int lon = (heard.at(8) & 1) << 16 | heard.at(9) << 8 | heard.at(10);
            pair[kind == MessageKind.ODD_POSITION ? 1 : 0] = new Coordinates(lat / CPR_STEPS, lon / CPR_STEPS);
            Coordinates position = pair[0] == null || pair[1] == null ? null : decode(pair[0], pair[1]);
            if (position != null) {
                positions.put(AircraftAddress.of(heard), position);
            }
        }
    }

    /** One for each aircraft. */
    public Collection<Coordinates> positions() {
        return positions.values();
    }

    private void addUat(Reception heard) {
        int lat = heard.at(4) << 15 | heard.at(5) << 7 | heard.at(6) >> 1;
        int lon = (heard.at(6) & 1) << 23 | heard.at(7) << 15 | heard.at(8) << 7 | heard.at(9) >> 1;
        if (lat != 0 || lon != 0) {
            positions.put(
                    AircraftAddress.of(heard),
                    new Coordinates(
                            Math.IEEEremainder(lat * UAT_DEGREES_PER_STEP, 180),
                            Math.IEEEremainder(lon * UAT_DEGREES_PER_STEP, 360)));
        }
    }

    /** Compact position reporting. Null if the two lie in bands with different numbers of zones. */
    private static @Nullable Coordinates decode(Coordinates even, Coordinates odd) {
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
