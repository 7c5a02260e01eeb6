package tally.feeder.wire;

import java.io.IOException;

/** How far sea level lies above the WGS84 ellipsoid. */
public interface Geoid {
    double metresAt(double lat, double lon) throws IOException;
}
