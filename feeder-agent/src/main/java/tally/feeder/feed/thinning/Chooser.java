package tally.feeder.feed.thinning;

import java.util.Arrays;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageKind;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/**
 * Chooses which of a round's receptions fit into an allowance, so that a decoder shows every aircraft. The newest of
 * each aircraft and kind go first, by their worth to it; what room is left is spread evenly over the rest, tier by
 * tier.
 */
public final class Chooser {
    private static final MessageKind[] KINDS = MessageKind.values();

    // Each reception is either kept, or waits in one of these tiers. Room that is left goes to the lowest tier first.
    private static final byte KEPT = 0;
    private static final byte NEWCOMERS_POSITION = 1;
    private static final byte POSITION = 2;
    private static final byte REST = 3;
    private static final byte MODE_AC = 4;
    private static final byte UPLINK = 5;

    /**
     * Repeated emergencies, and those under addresses that may be made up, together take this fraction of the room at
     * most.
     */
    private static final int BOUNDED_SHARE_DIVISOR = 8;
    /** For an aircraft that needs pairs, this many of its newest position messages are looked at. */
    private static final int MAX_PAIR_FRAMES = 6;

    private static final short NO_FRAME = -1;

    private final ShownPositions positions = new ShownPositions();
    private final ShownFields fields = new ShownFields();
    private final Emergencies emergencies = new Emergencies();
    private final MultilaterationRule multilateration = new MultilaterationRule();
    private final AircraftTable table = new AircraftTable(this::reset);
    private final Reception heard = new Reception();
    /** For each aircraft, a bit for each kind of message whose newest one has been rated in this round. */
    private final short[] rated = new short[AircraftTable.CAPACITY];

    /** For each aircraft, the index of its newest position message in this round. */
    private final short[] newestFrame = new short[AircraftTable.CAPACITY];

    // These arrays have an entry for each reception. They grow to fit the busiest round so far.
    private short[] slots = new short[0];
    private short[] sizes = new short[0];
    private byte[] kinds = new byte[0];
    private byte[] tiers = new byte[0];
    private boolean[] replies = new boolean[0];
    /** For each position message, the index of the same aircraft's previous position message. */
    private short[] earlierFrames = new short[0];
    /** For each position message, the last 32 bits of its coordinates. */
    private int[] coordinates = new int[0];
    /** Each candidate has its worth in the high half, and its reception's index in the low half. */
    private long[] candidates = new long[0];

    private int count;
    private long room;
    private int kept;
    private int now;
    private int spanMillis;
    private boolean multilaterates;

    /** Says whether a multilateration server can use this receiver, so that its transmissions are worth keeping. */
    public void setMultilaterates(boolean usable) {
        multilaterates = usable;
    }

    /**
     * Chooses among the held receptions, which were gathered over the last {@code span} milliseconds. Returns how many
     * are kept.
     */
    public int choose(Observations held, long allowance, long span, long time) {
        now = (int) time;
        spanMillis = (int) span;
        room = allowance;
        kept = 0;
        classify(held);
        int ratedCount = rate();
        Arrays.sort(candidates, 0, ratedCount);
        int firstUrgent = ratedCount;
        while (firstUrgent > 0 && candidates[firstUrgent - 1] >> 32 >= Emergencies.REPEAT) {
            firstUrgent--;
        }
        boolean roomLeft = takeCandidates(firstUrgent, ratedCount, allowance);
        if (roomLeft && multilaterates) {
            takeForMultilateration(allowance);
        }
        roomLeft = roomLeft && takeCandidates(0, firstUrgent, allowance);
        for (byte tier = NEWCOMERS_POSITION; roomLeft && tier <= UPLINK; tier++) {
            roomLeft = fill(tier);
        }
        return kept;
    }

    public boolean isKept(int index) {
        return tiers[index] == KEPT;
    }

    /** Returns whether the reception is an emergency or a collision advisory that should not wait. */
    public boolean isNewEmergency(Reception candidate, long time) {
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
        multilateration.beginRound(multilaterates ? count : 0, now);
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
        if (multilaterates && table.isEstablished(slot)) {
            offerForMultilateration(index, kind, slot, address);
        }
        // An aircraft with ADS-B sends all that its replies say, except for the squawk.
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
        if (DisplayedField.of(kind) == DisplayedField.SQUAWK) {
            fields.heardSquawk(slot, MessageKind.squawkBits(heard), now);
        }
        return slot;
    }

    private void offerForMultilateration(int index, MessageKind kind, int slot, int address) {
        if (kind.isCpr()) {
            multilateration.offerPosition(index, heard, now);
        } else if (kind == MessageKind.ALL_CALL && !positions.sendsPositions(slot, now)) {
            multilateration.offerSquitter(index, address);
        }
    }

    private void takeForMultilateration(long allowance) {
        int chosen = multilateration.choose(sizes, allowance, spanMillis);
        for (int i = 0; i < chosen && sizes[multilateration.chosen(i)] <= room; i++) {
            keep(multilateration.chosen(i));
        }
    }

    /**
     * Rates the newest message of each aircraft and kind. It goes backwards, so the first one that it meets is the
     * newest.
     */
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
        DisplayedField field = DisplayedField.of(kind);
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

    /** Keeps these candidates in the order of their worth, and returns whether all of them fitted. */
    private boolean takeCandidates(int from, int to, long allowance) {
        long boundedBytes = 0;
        for (int rank = to - 1; rank >= from; rank--) {
            int index = (int) candidates[rank];
            long worth = candidates[rank] >> 32;
            if (isKept(index)) {
                continue;
            }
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

    /** Keeps the position messages that help to place an aircraft, in the order in which a decoder will read them. */
    private void takePairs(int index, int frames) {
        if (frames > 1 && earlierFrames[index] != NO_FRAME) {
            takePairs(earlierFrames[index], frames - 1);
        }
        if (!isKept(index)
                && sizes[index] <= room
                && positions.helps(
                        slots[index], KINDS[kinds[index]] == MessageKind.ODD_POSITION, coordinates[index], now)) {
            keep(index);
        }
    }

    /** Spreads the room that is left evenly over one tier, and returns whether the whole tier fitted. */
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
        fields.sent(slot, DisplayedField.of(kind), replies[index], now);
    }

    /**
     * Estimates when a reception was heard from its place in the round, because counters may be missing or of another
     * clock.
     */
    private int heardAt(int index) {
        return now - (int) ((long) spanMillis * (count - 1 - index) / count);
    }
}
