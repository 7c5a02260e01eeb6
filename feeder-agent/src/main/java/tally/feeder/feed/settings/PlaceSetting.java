package tally.feeder.feed.settings;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Numbers;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.wire.Geoid;
import tally.feeder.wire.Place;

/**
 * Reads the antenna's place, which must be given whole or not at all. It is converted to the ellipsoid and rounded
 * before anything can sign it.
 */
final class PlaceSetting {
    private static final double METRES_PER_DEGREE = 111_320;
    private static final int MIN_HEIGHT_METRES = -600;
    private static final int MAX_HEIGHT_METRES = 9000;
    private static final int MAX_PRECISION_METRES = 100_000;

    private PlaceSetting() {}

    static @Nullable Place read(Entries entries, Geoid geoid) throws BadSetting {
        long precision = entries.value(FeederSetting.PRECISION);
        Setting<Double> height = entries.has(FeederSetting.ALT_MSL) ? FeederSetting.ALT_MSL : FeederSetting.ALT;
        List<String> missing = new ArrayList<>();
        Entry given = null;
        for (Setting<?> part : List.of(FeederSetting.LAT, FeederSetting.LON, height)) {
            if (entries.has(part)) {
                given = entries.get(part);
            } else {
                missing.add(part == height ? "alt-msl (or alt)" : part.label());
            }
        }
        if (given == null) {
            return null;
        }
        if (!missing.isEmpty()) {
            throw given.refuse("a place also needs " + String.join(" and ", missing) + "; set all three or none");
        }
        double lat = entries.value(FeederSetting.LAT);
        double lon = entries.value(FeederSetting.LON);
        double alt = entries.value(height);
        if (isPlaceholder(entries)) {
            return null;
        }
        try {
            alt += height == FeederSetting.ALT_MSL ? geoid.metresAt(lat, lon) : 0;
        } catch (IOException e) {
            throw entries.get(height)
                    .refuse(e.getMessage()
                            + Advice.either("; run sudo apt install proj-data, or set alt", "; set alt"));
        }
        return rounded(lat, lon, alt, precision);
    }

    /** Feeders' templates ship with 0, 0, where there is only sea. */
    static boolean isPlaceholder(Entries entries) throws BadSetting {
        return entries.has(FeederSetting.LAT)
                && entries.value(FeederSetting.LAT) == 0
                && entries.value(FeederSetting.LON) == 0;
    }

    static double height(String text) {
        return Numbers.metres(text, MIN_HEIGHT_METRES, MAX_HEIGHT_METRES);
    }

    static long precision(String text) {
        return (long) Math.ceil(Numbers.metres(text, 0, MAX_PRECISION_METRES));
    }

    /**
     * The width of a step in longitude goes by the rounded latitude. Otherwise it would give the exact latitude away.
     */
    private static Place rounded(double lat, double lon, double alt, long precision) {
        if (precision == 0) {
            return new Place(e7(lat), e7(lon), (int) Math.round(alt), 0);
        }
        double step = (double) precision / METRES_PER_DEGREE;
        double roundLat = Math.max(-90, Math.min(90, toStep(lat, step)));
        double lonStep = Math.min(360, step / Math.max(1e-9, Math.cos(Math.toRadians(roundLat))));
        double roundLon = Math.max(-180, Math.min(180, toStep(lon, lonStep)));
        // In hills an exact height would say where in the square the antenna stands.
        return new Place(e7(roundLat), e7(roundLon), (int) toStep(alt, (double) precision), precision);
    }

    private static double toStep(double value, double step) {
        return Math.rint(value / step) * step;
    }

    private static int e7(double degrees) {
        return (int) Math.round(degrees * 1e7);
    }
}
