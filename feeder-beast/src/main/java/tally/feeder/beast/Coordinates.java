package tally.feeder.beast;

import java.util.Arrays;
import java.util.Collection;

/** A point on the Earth, in degrees. */
public record Coordinates(double lat, double lon) {
    private static final double EARTH_RADIUS_KM = 6371;

    /** Beyond the horizon of any aircraft. */
    public static final double MAX_MEDIAN_KM = 600;

    /** There must be at least one. */
    public double medianKmTo(Collection<Coordinates> others) {
        double[] km = new double[others.size()];
        int count = 0;
        for (Coordinates other : others) {
            km[count++] = kmTo(other);
        }
        Arrays.sort(km);
        return km[count / 2];
    }

    public double kmTo(Coordinates other) {
        double north = Math.sin(Math.toRadians(other.lat - lat) / 2);
        double east = Math.sin(Math.toRadians(other.lon - lon) / 2);
        double haversine =
                north * north + east * east * Math.cos(Math.toRadians(lat)) * Math.cos(Math.toRadians(other.lat));
        return 2 * EARTH_RADIUS_KM * Math.asin(Math.sqrt(Math.min(1, haversine)));
    }
}
