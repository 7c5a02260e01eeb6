package tally.feeder.feed.thinning;

import java.util.Arrays;
import tally.feeder.beast.MessageKind;

/**
 * What a decoder knows of each aircraft's position from what was sent. readsb shows a first one once it has decoded two
 * even and two odd frames, each with a recent one of the other kind. Single frames do after that.
 */
final class ShownPositions {
    /**
     * This worth is above every field's, so that an aircraft that is half placed is finished before another is begun.
     */
    private static final int FINISHING = 400_000;

    private static final int BEGINNING = 42_000;
    /** A decoder pairs frames that are ten seconds apart at most. This limit leaves some room for jitter on the way. */
    private static final int MAX_PAIR_GAP_MILLIS = 8500;
    /** Pairs are renewed for a decoder that starts later, and readsb wants one every ten minutes. */
    private static final int MIN_RENEWAL_MILLIS = 240_000;
    /** After this many frames without a partner, an aircraft that is seldom heard waits its turn like any other. */
    private static final int MAX_ATTEMPTS = 6;

    /** For this long readsb takes the same position again for a duplicate, as when an aircraft stands still. */
    private static final int DUPLICATE_MILLIS = 2500;

    private static final int FRAMES_NEEDED = 2;
    private static final int LONG_AGO_MILLIS = 600_000;
    private static final int EQUIPPED_MILLIS = 30_000;

    // These arrays have two entries for each aircraft: one for even frames and one for odd frames.
    private final int[] sentAt = new int[2 * AircraftTable.CAPACITY];
    private final byte[] decoded = new byte[2 * AircraftTable.CAPACITY];
    private final int[] coordinates = new int[2 * AircraftTable.CAPACITY];
    private final int[] sealedAt = new int[2 * AircraftTable.CAPACITY];
    // These arrays have an entry for each aircraft.
    private final int[] heardAt = new int[AircraftTable.CAPACITY];
    /** For each aircraft, when its newest position that was sent had been heard. */
    private final int[] shownAt = new int[AircraftTable.CAPACITY];

    private final int[] placedAt = new int[AircraftTable.CAPACITY];
    /** For each aircraft, the frames that were sent without a partner since it was last placed. */
    private final byte[] attempts = new byte[AircraftTable.CAPACITY];

    void reset(int slot, int now) {
        Arrays.fill(sentAt, 2 * slot, 2 * slot + 2, now - LONG_AGO_MILLIS);
        Arrays.fill(decoded, 2 * slot, 2 * slot + 2, (byte) 0);
        heardAt[slot] = now - LONG_AGO_MILLIS;
        placedAt[slot] = now - LONG_AGO_MILLIS;
        shownAt[slot] = now - BEGINNING;
        attempts[slot] = 0;
    }

    void heard(int slot, int now) {
        heardAt[slot] = now;
    }

    boolean sendsPositions(int slot, int now) {
        return AircraftTable.since(heardAt[slot], now) < EQUIPPED_MILLIS;
    }

    /** Returns what the map gains from a position that was heard at this time. */
    int gain(int slot, int positionHeardAt) {
        return Math.max(0, Math.min(FINISHING / 2, positionHeardAt - shownAt[slot]));
    }

    boolean needsPairs(int slot, int now) {
        // The slot spreads the renewals of aircraft that were placed together.
        return AircraftTable.since(placedAt[slot], now) > MIN_RENEWAL_MILLIS + slot * 32;
    }

    /** Returns the worth of this round's frames, for an aircraft that needs pairs. */
    int worthOfPairs(int slot, int positionHeardAt, int now) {
        if (attempts[slot] < MAX_ATTEMPTS && (isRecent(2 * slot, now) || isRecent(2 * slot + 1, now))) {
            return FINISHING;
        }
        boolean neverPlaced = AircraftTable.since(placedAt[slot], now) >= LONG_AGO_MILLIS;
        return neverPlaced && attempts[slot] < MAX_ATTEMPTS ? BEGINNING : gain(slot, positionHeardAt);
    }

    /** Returns whether this frame would bring an aircraft that needs pairs nearer to being placed. */
    boolean helps(int slot, boolean odd, int cpr, int now) {
        int own = 2 * slot + (odd ? 1 : 0);
        return needsPairs(slot, now)
                && !isDuplicate(own, cpr, now)
                && (!isRecent(own, now) || (isRecent(own ^ 1, now) && decoded[own] < FRAMES_NEEDED));
    }

    void sent(int slot, MessageKind kind, int cpr, int positionHeardAt, int now) {
        shownAt[slot] = positionHeardAt;
        if (!kind.isCpr()) {
            return;
        }
        int own = 2 * slot + (kind == MessageKind.ODD_POSITION ? 1 : 0);
        if (isDuplicate(own, cpr, now)) {
            return;
        }
        coordinates[own] = cpr;
        sealedAt[own] = now;
        sentAt[own] = positionHeardAt;
        if (!isRecent(own ^ 1, now)) {
            attempts[slot] = (byte) (needsPairs(slot, now) ? Math.min(MAX_ATTEMPTS, attempts[slot] + 1) : 0);
            return;
        }
        decoded[own] = (byte) Math.min(FRAMES_NEEDED, decoded[own] + 1);
        decoded[own ^ 1] = (byte) Math.max(1, decoded[own ^ 1]);
        if (decoded[own] + decoded[own ^ 1] == 2 * FRAMES_NEEDED) {
            placedAt[slot] = now;
            attempts[slot] = 0;
            decoded[own] = 0;
            decoded[own ^ 1] = 0;
        }
    }

    private boolean isDuplicate(int frame, int cpr, int now) {
        return cpr == coordinates[frame]
                && isRecent(frame, now)
                && AircraftTable.since(sealedAt[frame], now) < DUPLICATE_MILLIS;
    }

    private boolean isRecent(int frame, int now) {
        return AircraftTable.since(sentAt[frame], now) <= MAX_PAIR_GAP_MILLIS;
    }
}
