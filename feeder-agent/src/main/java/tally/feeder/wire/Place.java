package tally.feeder.wire;

import tally.feeder.beast.Coordinates;

/**
 * Where an antenna is.
 *
 * @param latE7 degrees times 10^7
 * @param lonE7 degrees times 10^7
 * @param altMetres above the WGS84 ellipsoid
 * @param precisionMetres to which the owner rounded it; 0 is exact
 */
public record Place(int latE7, int lonE7, int altMetres, long precisionMetres) {
    public Coordinates coordinates() {
        return new Coordinates(latE7 / 1e7, lonE7 / 1e7);
    }
}
