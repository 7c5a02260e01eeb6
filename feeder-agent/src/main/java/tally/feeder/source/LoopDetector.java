package tally.feeder.source;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;

import java.util.Arrays;
import tally.feeder.beast.Reception;

/**
 * Notices that a connection returns receptions that it has already delivered, as a decoder does into which a sink's
 * output is fed. It remembers a fingerprint of about the last 130,000: a minute at 2,000 a second.
 */
final class LoopDetector {
    private static final int SET_BITS = 10;
    private static final int WAYS = 128;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    /** A loop is shown for this long after its last repeat. */
    private static final long CALM_MILLIS = MINUTE;

    private final int[] fingerprints = new int[WAYS << SET_BITS];
    private final byte[] nextWay = new byte[1 << SET_BITS];
    private long highest;
    private long highestAt;
    /** A counter that stands still is no time, and aircraft do repeat themselves. */
    private boolean counts;

    private long repeatedAt = LONG_AGO;
    private long withheldAt = LONG_AGO;

    /** A new connection may be to a receiver that has started again, and counts as it did before. */
    void reset() {
        Arrays.fill(fingerprints, 0);
        highest = 0;
        counts = false;
    }

    boolean isLooping(long now) {
        return now - withheldAt < CALM_MILLIS;
    }

    /** Only for a reception with the receiver's own time. One repeat alone passes, since two fingerprints can be alike. */
    boolean withholds(Reception heard, long now) {
        long hash = hash(heard);
        int set = (int) (hash >>> (Long.SIZE - SET_BITS));
        int fingerprint = (int) (hash >>> 16);
        counts |= highest != 0 && heard.counter() != highest;
        if (!counts || heard.counter() > highest || now - highestAt > CALM_MILLIS) {
            // Nearly every reception is the latest so far, and so needs no search. After a reset the mark starts
            // afresh.
            highest = heard.counter();
            highestAt = now;
        } else if (contains(set, fingerprint)) {
            boolean again = now - repeatedAt < CALM_MILLIS;
            repeatedAt = now;
            if (again) {
                withheldAt = now;
                return true;
            }
        }
        fingerprints[set * WAYS + (nextWay[set]++ & (WAYS - 1))] = fingerprint;
        return false;
    }

    private boolean contains(int set, int fingerprint) {
        for (int at = set * WAYS; at < (set + 1) * WAYS; at++) {
            if (fingerprints[at] == fingerprint) {
                return true;
            }
        }
        return false;
    }

    /** Without the signal level, which a decoder may round on the way. */
    private static long hash(Reception heard) {
        long hash = heard.counter() * MULTIPLIER;
        for (int i = 0; i < heard.length(); i++) {
            hash = (Long.rotateLeft(hash, 29) ^ heard.at(i)) * MULTIPLIER;
        }
        return (hash ^ hash >>> 32) * MULTIPLIER;
    }
}
