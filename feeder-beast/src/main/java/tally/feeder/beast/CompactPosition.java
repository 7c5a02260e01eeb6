package tally.feeder.beast;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Half of a position, as ADS-B sends it: the fractions of a zone in latitude and in longitude. Even and odd messages
 * use zones of different sizes.
 *
 * @param odd 0 or 1
 */
record CompactPosition(int odd, double north, double east, boolean onTheGround, long millis) {
    private static final double STEPS = 1 << 17;
    private static final long MIN_INTERVAL_MILLIS = 400;

    /** At each of these latitudes, from the equator on, the number of zones around the globe falls by one from 59. */
    private static final double[] ZONE_LATITUDES = zoneLatitudes();

    static CompactPosition of(Reception heard, long millis) {
        int lat = (heard.at(6) & 3) << 15 | heard.at(7) << 7 | heard.at(8) >> 1;
        int lon = (heard.at(8) & 1) << 16 | heard.at(9) << 8 | heard.at(10);
        return new CompactPosition(heard.at(6) >> 2 & 1, lat / STEPS, lon / STEPS, heard.at(4) >> 3 < 9, millis);
    }

    /** Returns the place nearest to the reference that has these fractions, or null if that lies beyond a pole. */
    @Nullable
    Coordinates near(Coordinates reference) {
        double height = degrees() / (60 - odd);
        double lat = height * (Math.rint(reference.lat() / height - north) + north);
        double width = degrees() / Math.max(1, longitudeZones(lat) - odd);
        double lon = width * (Math.rint(reference.lon() / width - east) + east);
        return Math.abs(lat) > 90 ? null : new Coordinates(lat, Coordinates.wrapped(lon));
    }

    /**
     * Returns this half's place as the pair gives it, or null. A pair on the ground fits places that are a quarter of
     * the globe apart, and the reference only chooses among those.
     */
    @Nullable
    Coordinates pairedWith(CompactPosition other, @Nullable Coordinates reference) {
        if (onTheGround != other.onTheGround || (onTheGround && reference == null)) {
            return null;
        }
        Coordinates origin = onTheGround && reference != null ? reference : new Coordinates(0, 0);
        CompactPosition evenHalf = odd == 0 ? this : other;
        CompactPosition oddHalf = odd == 0 ? other : this;
        long band = Math.round(59 * evenHalf.north - 60 * oddHalf.north);
        double lat = nearest(latitudeIn(band), origin.lat());
        int zones = longitudeZones(lat);
        if (Math.abs(lat) > 90 || zones != longitudeZones(nearest(other.latitudeIn(band), origin.lat()))) {
            return null;
        }
        long zone = Math.round(evenHalf.east * (zones - 1) - oddHalf.east * zones);
        int ownZones = Math.max(1, zones - odd);
        return new Coordinates(
                lat,
                Coordinates.wrapped(
                        nearest(degrees() / ownZones * (Math.floorMod(zone, ownZones) + east), origin.lon())));
    }

    /** Some decoders write every frame twice, up to 0.3 s apart. An aircraft repeats itself less soon. */
    boolean isCopyOf(CompactPosition other) {
        return odd == other.odd
                && north == other.north
                && east == other.east
                && Math.abs(millis - other.millis) < MIN_INTERVAL_MILLIS;
    }

    private double latitudeIn(long band) {
        return degrees() / (60 - odd) * (Math.floorMod(band, 60 - odd) + north);
    }

    private double nearest(double angle, double reference) {
        return angle + degrees() * Math.rint((reference - angle) / degrees());
    }

    /** Returns the angle that all zones together span. */
    private double degrees() {
        return onTheGround ? 90 : 360;
    }

    private static int longitudeZones(double lat) {
        int found = Arrays.binarySearch(ZONE_LATITUDES, Math.abs(lat));
        return 59 - (found < 0 ? -found - 1 : found + 1);
    }

    private static double[] zoneLatitudes() {
        double[] latitudes = new double[58];
        for (int i = 0; i < latitudes.length; i++) {
            latitudes[i] = Math.toDegrees(
                    Math.acos(Math.sqrt((1 - Math.cos(Math.PI / 30)) / (1 - Math.cos(2 * Math.PI / (59 - i))))));
        }
        return latitudes;
    }
}
