package tally.feeder.batch;

import java.util.Arrays;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageKind;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/**
 * Chooses which of a second's receptions fit into an allowance, so that every aircraft stays visible. The newest of each
 * aircraft and kind go first, most overdue first; what room is left is spread evenly over the rest, tier by tier.
 */
final class Chooser {
    private static final MessageKind[] KINDS = MessageKind.values();

    // What has become of a reception, or the tier in which it waits.
    private static final byte KEPT = 0;
    private static final byte NEWCOMERS_POSITION = 1;
    private static final byte POSITION = 2;
    private static final byte REST = 3;
    private static final byte MODE_AC = 4;
    private static final byte UPLINK = 5;

    private final AircraftTable table = new AircraftTable();
    private final Priority priority = new Priority(table);
    private final Reception heard = new Reception();
    /** By aircraft: a bit for each kind whose newest message has been rated in this round. */
    private final short[] rated = new short[AircraftTable.CAPACITY];

    // By reception. They grow to the busiest second so far.
    private short[] slots = new short[0];
    private short[] sizes = new short[0];
    private byte[] kinds = new byte[0];
    private byte[] tiers = new byte[0];
    /** Priority in the high half, and index in the low. */
    private long[] candidates = new long[0];

    private int count;
    private long room;
    private int kept;
    private int now;
    private int spanMillis;

    /** {@code held} was gathered over the last {@code span} milliseconds. Returns how many it keeps. */
    int choose(Observations held, long allowance, long span, long time) {
        now = (int) time;
        spanMillis = (int) span;
        room = allowance;
        kept = 0;
        classify(held);
        int ratedCount = rate();
        Arrays.sort(candidates, 0, ratedCount);
        boolean roomLeft = takeCandidates(ratedCount, allowance);
        for (byte tier = NEWCOMERS_POSITION; roomLeft && tier <= UPLINK; tier++) {
            roomLeft = fill(tier);
        }
        return kept;
    }

    boolean isKept(int index) {
        return tiers[index] == KEPT;
    }

    private void classify(Observations held) {
        count = held.count();
        if (slots.length < count) {
            int capacity = count + count / 2;
            slots = new short[capacity];
            sizes = new short[capacity];
            kinds = new byte[capacity];
            tiers = new byte[capacity];
            candidates = new long[capacity];
        }
        for (int i = 0, at = 0; i < count; i++) {
            at = held.read(at, heard);
            MessageKind kind = MessageKind.of(heard);
            kinds[i] = (byte) kind.ordinal();
            sizes[i] = (short) Observations.sizeOf(heard);
            slots[i] = (short) (kind.compareTo(MessageKind.OTHER) < 0 ? track(kind) : AircraftTable.NONE);
        }
    }

    private int track(MessageKind kind) {
        int address = AircraftAddress.of(heard);
        int slot = AircraftAddress.isInTheClear(heard) ? table.hear(address, now) : table.find(address);
        if (slot != AircraftTable.NONE) {
            rated[slot] = 0;
            if (Priority.isCpr(kind)) {
                table.positionHeard(slot, now);
            }
        }
        return slot;
    }

    /** Goes backwards, so that the first of a kind that it meets is the newest. */
    private int rate() {
        int found = 0;
        for (int i = count - 1; i >= 0; i--) {
            MessageKind kind = KINDS[kinds[i]];
            int slot = slots[i];
            boolean established = table.isEstablished(slot);
            tiers[i] = tierOf(kind, established);
            boolean urgent = slot != AircraftTable.NONE && kind.compareTo(MessageKind.COLLISION_ADVISORY) <= 0;
            if ((established || urgent) && !isRated(slot, kind)) {
                rated[slot] |= (short) (1 << kind.ordinal());
                int score = priority.of(slot, kind, isRated(slot, Priority.otherParity(kind)), heardAt(i), now);
                if (score != Priority.SKIP) {
                    candidates[found++] = (long) score << 32 | i;
                }
            }
        }
        return found;
    }

    private boolean isRated(int slot, MessageKind kind) {
        return (rated[slot] >> kind.ordinal() & 1) != 0;
    }

    private static byte tierOf(MessageKind kind, boolean established) {
        return switch (kind) {
            case EVEN_POSITION, ODD_POSITION, UAT_POSITION, UAT_POSITION_AND_CALLSIGN ->
                established ? POSITION : NEWCOMERS_POSITION;
            case MODE_AC -> MODE_AC;
            case UPLINK -> UPLINK;
            default -> REST;
        };
    }

    /** Returns whether all fitted. */
    private boolean takeCandidates(int ratedCount, long allowance) {
        for (int rank = ratedCount - 1; rank >= 0; rank--) {
            int index = (int) candidates[rank];
            if (sizes[index] > room) {
                return false;
            }
            // A flood of emergencies under made-up addresses gets an eighth of the room.
            if (candidates[rank] >> 32 != Priority.URGENT
                    || allowance - room <= allowance / 8
                    || rank == ratedCount - 1) {
                keep(index);
            }
        }
        return true;
    }

    /** Returns whether the whole tier fitted. */
    private boolean fill(byte tier) {
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += tiers[i] == tier ? sizes[i] : 0;
        }
        long share = Math.min(room, total);
        long credit = 0;
        for (int i = 0; i < count && share > 0; i++) {
            if (tiers[i] == tier) {
                credit += share * sizes[i];
                if (credit >= total * sizes[i]) {
                    credit -= total * sizes[i];
                    keep(i);
                }
            }
        }
        return share == total;
    }

    private void keep(int index) {
        tiers[index] = KEPT;
        room -= sizes[index];
        kept++;
        if (slots[index] != AircraftTable.NONE) {
            priority.sent(slots[index], KINDS[kinds[index]], heardAt(index), now);
        }
    }

    /** Estimated from its place in the round, because counters may be missing or of another clock. */
    private int heardAt(int index) {
        return now - (int) ((long) spanMillis * (count - 1 - index) / count);
    }
}
