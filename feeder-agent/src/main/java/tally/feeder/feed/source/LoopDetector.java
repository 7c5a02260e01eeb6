package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.Arrays;
import tally.feeder.beast.Reception;

/**
 * Notices that a connection returns receptions that it has already delivered, as a decoder does into which a sink's
 * output is fed. It remembers a fingerprint of about the last 130,000 receptions, which is a minute at 2,000 a second.
 *
 * <p>Some decoders write every frame twice, and a counter can freeze. Those repeats lie close to the newest counter,
 * so only repeats that lie over half a second behind it show a loop.
 */
final class LoopDetector {
    private static final int SET_BITS = 10;
    private static final int WAYS = 128;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** A loop is shown for this long after its last old repeat. */
    private static final long CALM_MILLIS = MINUTE;

    /** By this time after a connection's first reception, the counter's rate has been measured. */
    private static final long MEASURING_MILLIS = 15 * SECOND;

    private final int[] fingerprints = new int[WAYS << SET_BITS];
    private final byte[] nextWay = new byte[1 << SET_BITS];

    /** For 1090 MHz and for UAT, the counter of the last reception that was no repeat. */
    private final long[] newest = new long[2];

    private long first;
    private long firstAt;
    private long highest;
    private long highestAt;
    private long oldRepeatAt = LONG_AGO;
    private long loopSeenAt = LONG_AGO;

    /** Forgets the stream, because a new connection may lead to a receiver that has restarted and counts as before. */
    void reset() {
        Arrays.fill(fingerprints, 0);
        highest = 0;
    }

    boolean isLooping(long now) {
        return now - loopSeenAt < CALM_MILLIS;
    }

    /** Returns whether the reception is a repeat that must be withheld. It must carry the receiver's own time. */
    boolean withholds(Reception heard, long ticksPerSecond, long now) {
        long hash = hash(heard);
        int set = (int) (hash >>> (Long.SIZE - SET_BITS));
        int fingerprint = (int) (hash >>> 16);
        int band = heard.isUat() ? 1 : 0;
        if (highest == 0) {
            first = heard.counter();
            firstAt = now;
        }
        // Nearly every reception has the highest counter so far, so it cannot be a repeat and needs no search.
        boolean isLatest = heard.counter() > highest || now - highestAt > CALM_MILLIS;
        if (isLatest) {
            highest = heard.counter();
            highestAt = now;
        }
        if (isLatest || !contains(set, fingerprint)) {
            newest[band] = heard.counter();
        } else {
            long rate = !heard.isUat() && mayTurnOutGps(now) ? CounterRate.TICKS_GPS : ticksPerSecond;
            if (Math.abs(newest[band] - heard.counter()) > rate / 2) {
                // One old repeat alone shows nothing, because two fingerprints can be alike by chance.
                loopSeenAt = now - oldRepeatAt < CALM_MILLIS ? now : loopSeenAt;
                oldRepeatAt = now;
            }
            if (isLooping(now)) {
                return true;
            }
        }
        fingerprints[set * WAYS + (nextWay[set]++ & (WAYS - 1))] = fingerprint;
        return false;
    }

    /** Returns whether a counter that is not measured yet has only begun, or has run much faster than 12 MHz. */
    private boolean mayTurnOutGps(long now) {
        long elapsed = now - firstAt;
        return elapsed == 0
                || (elapsed < MEASURING_MILLIS && highest - first > CounterRate.TICKS_12MHZ * (2 + elapsed / SECOND));
    }

    private boolean contains(int set, int fingerprint) {
        for (int at = set * WAYS; at < (set + 1) * WAYS; at++) {
            if (fingerprints[at] == fingerprint) {
                return true;
            }
        }
        return false;
    }

    /** The hash leaves out the signal level, which a decoder may round on the way. */
    private static long hash(Reception heard) {
        long hash = heard.counter() * MULTIPLIER;
        for (int i = 0; i < heard.length(); i++) {
            hash = (Long.rotateLeft(hash, 29) ^ heard.at(i)) * MULTIPLIER;
        }
        return (hash ^ hash >>> 32) * MULTIPLIER;
    }
}
