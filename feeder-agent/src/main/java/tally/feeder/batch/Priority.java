package tally.feeder.batch;

import tally.feeder.beast.MessageKind;

/** How urgently the newest message of one aircraft and kind should leave: the time since the last one, over its period. */
final class Priority {
    static final int SKIP = -1;
    static final int URGENT = Integer.MAX_VALUE - 1;

    /** A decoder's first fix needs an even and an odd position within ten seconds. */
    private static final int MAX_PAIR_GAP_MILLIS = 8000;
    /** Pairs are renewed for a decoder that starts later. */
    private static final int PAIR_PERIOD_MILLIS = 120_000;
    /** Replies say little that an aircraft's own positions do not. */
    private static final int REDUNDANT_FACTOR = 100;

    private final AircraftTable table;

    Priority(AircraftTable table) {
        this.table = table;
    }

    /** {@code otherParityIsNewer} says that a later position of this aircraft has been rated in this round. */
    int of(int slot, MessageKind kind, boolean otherParityIsNewer, int heardAt, int now) {
        int since = table.sinceSent(slot, kind, now);
        return switch (kind) {
            case EMERGENCY, COLLISION_ADVISORY -> URGENT + (table.isEstablished(slot) ? 1 : 0);
            case EVEN_POSITION, ODD_POSITION -> ofPosition(slot, kind, otherParityIsNewer, heardAt, now);
            case UAT_POSITION -> since;
            case UAT_POSITION_AND_CALLSIGN -> Math.max(table.sinceSent(slot, MessageKind.UAT_POSITION, now), since / 8);
            case VELOCITY -> since / 12;
            case CALLSIGN -> since / 32;
            // readsb believes a squawk the second time, and forgets it after a minute.
            case SQUAWK -> since / 20;
            case STATUS -> since / 150;
            case ALTITUDE -> since / 5 / (table.sendsPositions(slot, now) ? REDUNDANT_FACTOR : 1);
            case ALL_CALL -> since / 12 / (table.sendsPositions(slot, now) ? REDUNDANT_FACTOR : 1);
            case OTHER, MODE_AC, UPLINK -> SKIP;
        };
    }

    void sent(int slot, MessageKind kind, int heardAt, int now) {
        if (kind == MessageKind.UAT_POSITION_AND_CALLSIGN) {
            table.sent(slot, MessageKind.UAT_POSITION, heardAt);
        } else if (isCpr(kind) && table.sinceSent(slot, otherParity(kind), now) <= MAX_PAIR_GAP_MILLIS) {
            table.paired(slot, now);
        }
        table.sent(slot, kind, heardAt);
    }

    static boolean isCpr(MessageKind kind) {
        return kind == MessageKind.EVEN_POSITION || kind == MessageKind.ODD_POSITION;
    }

    static MessageKind otherParity(MessageKind kind) {
        return kind == MessageKind.EVEN_POSITION ? MessageKind.ODD_POSITION : MessageKind.EVEN_POSITION;
    }

    private int ofPosition(int slot, MessageKind kind, boolean otherParityIsNewer, int heardAt, int now) {
        int sinceOwn = table.sinceSent(slot, kind, now);
        int sinceOther = table.sinceSent(slot, otherParity(kind), now);
        if (table.sincePaired(slot, now) < PAIR_PERIOD_MILLIS) {
            // What the map gains is the time between the two positions.
            return otherParityIsNewer ? SKIP : Math.max(0, Math.min(sinceOwn, sinceOther) - (now - heardAt));
        } else if (sinceOther <= MAX_PAIR_GAP_MILLIS) {
            return URGENT - 1;
        }
        return Math.min(sinceOwn, sinceOther);
    }
}
