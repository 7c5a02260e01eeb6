package tally.feeder.beast;

/** A point on the Earth, in degrees. */
public record Coordinates(double lat, double lon) {
    private static final double EARTH_RADIUS_KM = 6371;

    public double kmTo(Coordinates other) {
        double north = Math.sin(Math.toRadians(other.lat - lat) / 2);
        double east = Math.sin(Math.toRadians(other.lon - lon) / 2);
        double haversine =
                north * north + east * east * Math.cos(Math.toRadians(lat)) * Math.cos(Math.toRadians(other.lat));
        return 2 * EARTH_RADIUS_KM * Math.asin(Math.sqrt(Math.min(1, haversine)));
    }
}
