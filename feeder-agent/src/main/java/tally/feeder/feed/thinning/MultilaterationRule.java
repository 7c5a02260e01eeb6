package tally.feeder.feed.thinning;

import java.util.Arrays;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageFields;
import tally.feeder.beast.Reception;

/**
 * Picks the transmissions that a multilateration server needs from several receivers at once. Every feeder applies the
 * same rule, so they keep the same transmissions without talking to each other and without a common clock.
 *
 * <p>The server synchronises the receivers on <i>beacons</i>, which are the positions of four aircraft. It locates an
 * aircraft without ADS-B by its <i>squitters</i>, which are the all-call replies that it sends unasked. Feeders of all
 * releases must agree for ever, so the choice and its hash are documented behaviour and never change.
 */
final class MultilaterationRule {
    private static final int BEACONS = 4;

    /** Every site of a club sees an aircraft that is higher than this. */
    private static final int HIGH_FEET = 20_000;

    /** A beacon gives its place up after this long without a position. */
    private static final int BEACON_TIMEOUT_MILLIS = 10_000;

    /** The rule takes one part in this many of the allowance at most. */
    private static final int SHARE_DIVISOR = 4;

    /** What the rule has not used of its share is saved for this many rounds, so that a busy round is not cut. */
    private static final int SAVED_ROUNDS = 4;

    /** The beacons are worth their bytes only if the share also holds this much: the squitters of three aircraft. */
    private static final int MIN_SQUITTER_BYTES_PER_SECOND = 3 * 17;

    /** Each round keeps this part of the running surplus, which thereby covers about the last 16 rounds. */
    private static final double MEMORY = 15.0 / 16;

    private static final long NO_BEACON = Long.MAX_VALUE;
    private static final long SQUITTER = 1L << 33;
    private static final int INDEX_BITS = 16;

    /** For each beacon, its hash, with a bit above that if it flies low. The lowest ranks are the best. */
    private final long[] beaconRanks = new long[BEACONS];

    private final int[] beaconHeardAt = new int[BEACONS];

    /** For each reception that was offered in this round, its rank, followed by its index. */
    private long[] offers = new long[0];

    private int offered;
    private long credit;
    private double surplus;

    MultilaterationRule() {
        Arrays.fill(beaconRanks, NO_BEACON);
    }

    /** Returns the address times 0x9E3779B1, modulo 2^32. No two addresses have the same hash. */
    static long hash(int address) {
        return Integer.toUnsignedLong(address * 0x9E3779B1);
    }

    void beginRound(int receptions, int now) {
        offers = offers.length < receptions ? new long[receptions + receptions / 2] : offers;
        offered = 0;
        for (int i = 0; i < BEACONS; i++) {
            if (AircraftTable.since(beaconHeardAt[i], now) > BEACON_TIMEOUT_MILLIS) {
                beaconRanks[i] = NO_BEACON;
            }
        }
    }

    /** Takes a position message, and lets its aircraft replace the worst beacon if it ranks better. */
    void offerPosition(int index, Reception heard, int now) {
        int feet =
                MessageFields.isAccuratePosition(heard) ? MessageFields.altitudeFeet(heard) : MessageFields.NO_ALTITUDE;
        if (feet == MessageFields.NO_ALTITUDE) {
            return;
        }
        long hash = hash(AircraftAddress.of(heard));
        long rank = hash | (feet > HIGH_FEET ? 0 : 1L << 32);
        int place = beaconWith(hash);
        if (place < 0) {
            place = worstBeacon();
            if (rank >= beaconRanks[place]) {
                return;
            }
        }
        if (AircraftAddress.parityOverlay(heard) == 0) {
            beaconRanks[place] = rank;
            beaconHeardAt[place] = now;
            offers[offered++] = hash << INDEX_BITS | index;
        }
    }

    /** Takes an all-call reply with a plain parity, from an aircraft that sends no position. */
    void offerSquitter(int index, int address) {
        offers[offered++] = (SQUITTER | hash(address)) << INDEX_BITS | index;
    }

    /**
     * Decides among this round's offers, and returns how many to keep. {@link #chosen} gives their indices.
     *
     * @param sizes the bytes of each reception in the round
     * @param allowance the bytes that the whole round may take
     */
    int choose(short[] sizes, long allowance, int spanMillis) {
        long beaconBytes = 0;
        int count = 0;
        for (int i = 0; i < offered; i++) {
            long rank = offers[i] >> INDEX_BITS;
            // An aircraft may have been a beacon early in the round, and been replaced since.
            if (rank >= SQUITTER || beaconWith(rank) >= 0) {
                offers[count] = offers[i];
                beaconBytes += rank < SQUITTER ? sizes[chosen(count)] : 0;
                count++;
            }
        }
        long share = Math.max(0, allowance) / SHARE_DIVISOR;
        surplus =
                surplus * MEMORY + (double) (share - beaconBytes) - MIN_SQUITTER_BYTES_PER_SECOND * spanMillis / 1000.0;
        credit = surplus < 0 ? 0 : Math.min(SAVED_ROUNDS * share, credit + share);
        // The beacons come first, and then the lowest hashes, so that all sites drop the same aircraft.
        Arrays.sort(offers, 0, count);
        int kept = 0;
        for (; kept < count && sizes[chosen(kept)] <= credit; kept++) {
            credit -= sizes[chosen(kept)];
        }
        return kept;
    }

    /** Returns the index of the reception that stands at this place in the choice. */
    int chosen(int place) {
        return (int) offers[place] & ((1 << INDEX_BITS) - 1);
    }

    private int beaconWith(long hash) {
        for (int i = 0; i < BEACONS; i++) {
            if (beaconRanks[i] != NO_BEACON && (int) beaconRanks[i] == (int) hash) {
                return i;
            }
        }
        return -1;
    }

    private int worstBeacon() {
        int worst = 0;
        for (int i = 1; i < BEACONS; i++) {
            worst = beaconRanks[i] > beaconRanks[worst] ? i : worst;
        }
        return worst;
    }
}
