package tally.feeder.batch;

import java.util.Arrays;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageKind;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/**
 * Chooses which of a round's receptions fit into an allowance, so that a decoder shows every aircraft. The newest of each
 * aircraft and kind go first, by their worth to it; what room is left is spread evenly over the rest, tier by tier.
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

    /** The share of the room that repeated emergencies may take, with those under addresses that may be made up. */
    private static final int BOUNDED_SHARE_DIVISOR = 8;
    /** Of an aircraft that needs pairs, this many of its newest frames are looked at. */
    private static final int MAX_PAIR_FRAMES = 6;

    private static final short NO_FRAME = -1;

    private final ShownPositions positions = new ShownPositions();
    private final ShownFields fields = new ShownFields();
    private final Emergencies emergencies = new Emergencies();
    private final AircraftTable table = new AircraftTable(this::reset);
    private final Reception heard = new Reception();
    /** By aircraft: a bit for each kind whose newest message has been rated in this round. */
    private final short[] rated = new short[AircraftTable.CAPACITY];

    /** By aircraft: its newest position in this round. */
    private final short[] newestFrame = new short[AircraftTable.CAPACITY];

    // By reception. They grow to the busiest second so far.
    private short[] slots = new short[0];
    private short[] sizes = new short[0];
    private byte[] kinds = new byte[0];
    private byte[] tiers = new byte[0];
    private boolean[] replies = new boolean[0];
    /** Of a position, the same aircraft's one before. */
    private short[] earlierFrames = new short[0];
    /** Of a position, its last 32 bits. */
    private int[] coordinates = new int[0];
    /** Worth in the high half, and index in the low. */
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

    /** Whether it is an emergency or an advisory that should not wait. */
    boolean isNewEmergency(Reception candidate, long time) {
        MessageKind kind = MessageKind.of(candidate);
        if (!kind.isUrgent()) {
            return false;
        }
        int slot = table.find(AircraftAddress.of(candidate), (int) time);
        return slot == AircraftTable.NONE
                ? AircraftAddress.isInTheClear(candidate)
                : emergencies.isNew(slot, kind, (int) time);
    }

    private void reset(int slot) {
        positions.reset(slot, now);
        fields.reset(slot, now);
        emergencies.reset(slot, now);
    }

    private void classify(Observations held) {
        count = held.count();
        if (slots.length < count) {
            int capacity = count + count / 2;
            slots = new short[capacity];
            sizes = new short[capacity];
            kinds = new byte[capacity];
            tiers = new byte[capacity];
            replies = new boolean[capacity];
            earlierFrames = new short[capacity];
            coordinates = new int[capacity];
            candidates = new long[capacity];
        }
        Arrays.fill(newestFrame, NO_FRAME);
        for (int i = 0, at = 0; i < count; i++) {
            at = held.read(at, heard);
            MessageKind kind = MessageKind.of(heard);
            kinds[i] = (byte) kind.ordinal();
            sizes[i] = (short) Observations.sizeOf(heard);
            slots[i] = (short) (kind.compareTo(MessageKind.OTHER) < 0 ? track(i, kind) : AircraftTable.NONE);
        }
    }

    private int track(int index, MessageKind kind) {
        int address = AircraftAddress.of(heard);
        replies[index] = !AircraftAddress.isInTheClear(heard);
        int slot = replies[index] ? table.find(address, now) : table.hear(address, now);
        if (slot == AircraftTable.NONE) {
            return slot;
        }
        rated[slot] = 0;
        // An aircraft with ADS-B says all that its replies do, and more, but for the squawk.
        boolean redundant = kind == MessageKind.ALL_CALL
                || kind == MessageKind.ALTITUDE
                || (kind == MessageKind.CALLSIGN && replies[index]);
        if (redundant && positions.sendsPositions(slot, now)) {
            kinds[index] = (byte) MessageKind.OTHER.ordinal();
        }
        if (kind.isCpr() || kind.isUatPosition()) {
            positions.heard(slot, now);
            coordinates[index] = heard.at(7) << 24 | heard.at(8) << 16 | heard.at(9) << 8 | heard.at(10);
            earlierFrames[index] = newestFrame[slot];
            newestFrame[slot] = (short) index;
        }
        if (Field.of(kind) == Field.SQUAWK) {
            fields.heardSquawk(slot, MessageKind.squawkBits(heard), now);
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
            if ((established || (slot != AircraftTable.NONE && kind.isUrgent()))
                    && (rated[slot] >> kind.ordinal() & 1) == 0) {
                rated[slot] |= (short) (1 << kind.ordinal());
                int worth = kind.isUrgent()
                        ? emergencies.rate(slot, kind, now) + (established ? 1 : 0)
                        : worth(i, slot, kind);
                if (worth > 0) {
                    candidates[found++] = (long) worth << 32 | i;
                }
            }
        }
        return found;
    }

    private int worth(int index, int slot, MessageKind kind) {
        int worth = ShownFields.WORTHLESS;
        if (newestFrame[slot] == index) {
            worth = kind.isCpr() && positions.needsPairs(slot, now)
                    ? positions.worthOfPairs(slot, heardAt(index), now)
                    : positions.gain(slot, heardAt(index));
        }
        Field field = Field.of(kind);
        return field == null ? worth : Math.max(worth, fields.worth(slot, field, replies[index], now));
    }

    private static byte tierOf(MessageKind kind, boolean established) {
        return switch (kind) {
            case EVEN_POSITION, ODD_POSITION, UAT_POSITION, UAT_POSITION_AND_CALLSIGN, UAT_POSITION_AND_SQUAWK ->
                established ? POSITION : NEWCOMERS_POSITION;
            case MODE_AC -> MODE_AC;
            case UPLINK -> UPLINK;
            default -> REST;
        };
    }

    /** Returns whether all fitted. */
    private boolean takeCandidates(int ratedCount, long allowance) {
        long boundedBytes = 0;
        for (int rank = ratedCount - 1; rank >= 0; rank--) {
            int index = (int) candidates[rank];
            long worth = candidates[rank] >> 32;
            if (sizes[index] > room) {
                return false;
            } else if (KINDS[kinds[index]].isCpr() && positions.needsPairs(slots[index], now)) {
                takePairs(index, MAX_PAIR_FRAMES);
            } else if (worth < Emergencies.REPEAT || worth > Emergencies.NEW) {
                keep(index);
            } else if (boundedBytes <= allowance / BOUNDED_SHARE_DIVISOR) {
                boundedBytes += sizes[index];
                keep(index);
            }
        }
        return true;
    }

    /** In the order in which a decoder will read them. */
    private void takePairs(int index, int frames) {
        if (frames > 1 && earlierFrames[index] != NO_FRAME) {
            takePairs(earlierFrames[index], frames - 1);
        }
        if (sizes[index] <= room
                && positions.helps(
                        slots[index], KINDS[kinds[index]] == MessageKind.ODD_POSITION, coordinates[index], now)) {
            keep(index);
        }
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
        int slot = slots[index];
        MessageKind kind = KINDS[kinds[index]];
        if (slot == AircraftTable.NONE) {
            return;
        } else if (kind.isUrgent()) {
            emergencies.sent(slot, kind, now);
        } else if (kind.isCpr() || kind.isUatPosition()) {
            positions.sent(slot, kind, coordinates[index], heardAt(index), now);
        }
        fields.sent(slot, Field.of(kind), replies[index], now);
    }

    /** Estimated from its place in the round, because counters may be missing or of another clock. */
    private int heardAt(int index) {
        return now - (int) ((long) spanMillis * (count - 1 - index) / count);
    }
}
