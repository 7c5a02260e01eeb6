package tally.feeder.feed.thinning;

import java.util.Arrays;
import tally.feeder.beast.MessageKind;

/** Tells an emergency or a collision advisory that has not left yet from the repeats of one that has. */
final class Emergencies {
    /** A repeated emergency is worth more than any position or field. */
    static final int REPEAT = 1 << 20;

    static final int NEW = 1 << 22;

    /** An emergency that is heard after a pause this long counts as a new one. */
    private static final int OVER_MILLIS = 60_000;

    // These arrays have two entries for each aircraft: one for emergencies and one for advisories.
    private final int[] heardAt = new int[2 * AircraftTable.CAPACITY];
    private final int[] sentAt = new int[2 * AircraftTable.CAPACITY];
    private final boolean[] unsent = new boolean[2 * AircraftTable.CAPACITY];

    void reset(int slot, int now) {
        Arrays.fill(heardAt, 2 * slot, 2 * slot + 2, now - 2 * OVER_MILLIS);
    }

    boolean isNew(int slot, MessageKind kind, int now) {
        int at = index(slot, kind);
        return unsent[at] || AircraftTable.since(heardAt[at], now) > OVER_MILLIS;
    }

    /**
     * Notes that an emergency was heard, and returns its worth. Among repeats, the one that has waited longest goes
     * first.
     */
    int rate(int slot, MessageKind kind, int now) {
        int at = index(slot, kind);
        unsent[at] = isNew(slot, kind, now);
        heardAt[at] = now;
        return unsent[at] ? NEW : REPEAT + Math.min(REPEAT, AircraftTable.since(sentAt[at], now));
    }

    void sent(int slot, MessageKind kind, int now) {
        unsent[index(slot, kind)] = false;
        sentAt[index(slot, kind)] = now;
    }

    private static int index(int slot, MessageKind kind) {
        return 2 * slot + (kind == MessageKind.EMERGENCY ? 0 : 1);
    }
}
