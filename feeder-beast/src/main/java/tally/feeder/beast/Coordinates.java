package tally.feeder.beast;

import java.util.Arrays;
import java.util.Collection;

/** A point on the Earth, in degrees. */
public record Coordinates(double lat, double lon) {
    private static final double EARTH_RADIUS_KM = 6371;
    private static final double KM_PER_DEGREE = EARTH_RADIUS_KM * Math.PI / 180;

    /** Returns the median distance to the other points, of which there must be at least one. */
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

    /** Returns how far north the other point lies, on a flat map around this one. */
    public double kmNorthTo(Coordinates other) {
        return (other.lat - lat) * KM_PER_DEGREE;
    }

    /** Returns how far east the other point lies, on a flat map around this one. */
    public double kmEastTo(Coordinates other) {
        return wrapped(other.lon - lon) * KM_PER_DEGREE * Math.cos(Math.toRadians(lat));
    }

    /** Returns the same longitude between -180 and 180. */
    static double wrapped(double lon) {
        return lon - 360 * Math.rint(lon / 360);
    }

    /** Returns the point that lies this share of the way to a point nearby. */
    public Coordinates towards(Coordinates other, double share) {
        return new Coordinates(lat + share * (other.lat - lat), wrapped(lon + share * wrapped(other.lon - lon)));
    }
}
