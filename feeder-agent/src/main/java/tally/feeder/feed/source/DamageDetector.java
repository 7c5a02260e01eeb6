package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.Arrays;

/** Calls a stream damaged once ten of 200 frames are torn, and until ten seconds have passed without that. */
final class DamageDetector {
    static final int MAX_TORN = 10;
    static final int WINDOW_FRAMES = 200;
    private static final long CALM_MILLIS = 10 * SECOND;

    /** The numbers of the latest torn frames. */
    private final long[] tornFrames = new long[MAX_TORN - 1];

    private int oldest;
    private long frames;
    private long damagedUntil;

    DamageDetector() {
        reset();
    }

    void reset() {
        Arrays.fill(tornFrames, -WINDOW_FRAMES);
        frames = 0;
        damagedUntil = LONG_AGO;
    }

    void whole() {
        frames++;
    }

    void torn(long now) {
        if (frames - tornFrames[oldest] < WINDOW_FRAMES) {
            damagedUntil = now + CALM_MILLIS;
        }
        tornFrames[oldest] = frames++;
        oldest = (oldest + 1) % tornFrames.length;
    }

    boolean isDamaged(long now) {
        return now < damagedUntil;
    }
}
