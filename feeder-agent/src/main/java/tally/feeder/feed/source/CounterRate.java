package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

/** Tells a counter's kind from how far it advances in ten seconds or more. */
final class CounterRate {
    static final long TICKS_12MHZ = 12_000_000;

    /** GPS time is the second of the day, shifted above 30 bits of nanoseconds. */
    static final long TICKS_GPS = 1L << 30;

    private static final long WINDOW_MILLIS = 10 * SECOND;

    /** Decoders hold frames back for up to a second, and reads are paced. */
    private static final double TOLERANCE = 0.25;

    /** One odd window is a reset, a jump or a pause. Two in a row are another kind of counter. */
    private static final int ODD_WINDOWS = 2;

    enum Kind {
        UNMEASURED,
        TWELVE_MHZ,
        GPS,
        OTHER
    }

    private Kind kind = Kind.UNMEASURED;
    private boolean impossibleForGps;
    private long windowAt = NEVER;
    private long windowCounter;
    private int oddWindows;

    Kind kind() {
        return kind;
    }

    /** Begins a new measurement, because the next counter has nothing to do with the last one. */
    void restart() {
        windowAt = NEVER;
    }

    /** Forgets the kind, because the counter is of another kind from here on. */
    void forget() {
        restart();
        kind = Kind.UNMEASURED;
        oddWindows = 0;
    }

    /** Takes every counter, because one value that GPS time never has disproves it for the rest of the epoch. */
    void check(long counter) {
        impossibleForGps |= counter >> 30 > 86_400 || (counter & (TICKS_GPS - 1)) >= 1_000_000_000;
    }

    void allowGps() {
        impossibleForGps = false;
    }

    boolean excludesGps() {
        return impossibleForGps || kind == Kind.TWELVE_MHZ;
    }

    /** Takes the newest counter of one read. */
    void sample(long counter, long now) {
        if (windowAt != NEVER) {
            if (now - windowAt < WINDOW_MILLIS) {
                return;
            }
            classify((double) (counter - windowCounter) * SECOND / (now - windowAt));
        }
        windowAt = now;
        windowCounter = counter;
    }

    private void classify(double perSecond) {
        if (isNear(perSecond, TICKS_12MHZ)) {
            kind = Kind.TWELVE_MHZ;
            oddWindows = 0;
        } else if (isNear(perSecond, TICKS_GPS) && !impossibleForGps) {
            kind = Kind.GPS;
            oddWindows = 0;
        } else if (++oddWindows >= ODD_WINDOWS) {
            kind = Kind.OTHER;
        }
    }

    private static boolean isNear(double perSecond, long ticks) {
        return Math.abs(perSecond / (double) ticks - 1) < TOLERANCE;
    }
}
