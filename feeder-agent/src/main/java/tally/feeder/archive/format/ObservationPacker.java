package tally.feeder.archive.format;

import static tally.feeder.archive.format.LastMessages.BODY_BYTES;
import static tally.feeder.archive.format.LastMessages.COORDINATE_BITS;
import static tally.feeder.archive.format.LastMessages.SLOTS;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import tally.feeder.archive.format.Columns.Name;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;

/** Spreads one block's observations over its columns. {@link ObservationUnpacker} is its mirror. */
final class ObservationPacker {
    /**
     * A reply that differs from every slot in more bytes than this is of another register, and takes a slot of its
     * own.
     */
    private static final int MAX_CHANGES_IN_REGISTER = 5;

    private final Columns columns;
    private final LastMessages last = new LastMessages();
    private final Map<Integer, Integer> numbers = new HashMap<>();
    private final byte[] nextSlots = new byte[LastMessages.MAX_AIRCRAFT];
    /** The last counter of a 1090 MHz reception, and the last counter of a UAT reception. */
    private final long[] counters = new long[2];

    ObservationPacker(Columns columns) {
        this.columns = columns;
    }

    void add(Reception heard) {
        int number =
                !heard.isUat() && AircraftAddress.isPresent(heard) ? LastMessages.numberOf(heard.downlinkFormat()) : -1;
        boolean regular = number >= 0 && (number != LastMessages.SQUITTER || AircraftAddress.parityOverlay(heard) == 0);
        int aircraft = regular ? putAircraft(AircraftAddress.of(heard)) : -1;
        if (aircraft < 0) {
            columns.get(Name.KINDS).put(LastMessages.OTHER);
            columns.get(Name.OTHER_SHAPES).put(heard.format());
            columns.get(Name.OTHER_SHAPES).putNumber(heard.length());
            columns.get(Name.OTHER_SIGNALS).put(heard.signal());
            columns.get(Name.OTHER_DATA).put(heard.bytes(), heard.offset(), heard.length());
        } else {
            int body = number >= LastMessages.FIRST_LONG ? putBody(heard, aircraft, number) : 0;
            columns.get(Name.KINDS).put(number << LastMessages.FORMAT_SHIFT | putHead(heard, aircraft, number) | body);
            columns.get(Name.SIGNALS).put(heard.signal() - last.signal(aircraft));
            last.setSignal(aircraft, heard.signal());
        }
        int band = heard.isUat() ? 1 : 0;
        long step = heard.counter() - counters[band];
        counters[band] = heard.counter();
        columns.get(Name.COUNTER_LOW).put((int) step);
        columns.get(Name.COUNTER_MIDDLE).put((int) (step >> 8));
        columns.get(Name.COUNTER_HIGH).putSigned(step >> 16);
    }

    /** Writes the aircraft's number in this block and returns it. Returns -1 if the table of aircraft is full. */
    private int putAircraft(int address) {
        Integer known = numbers.get(address);
        if (known == null && last.count() == LastMessages.MAX_AIRCRAFT) {
            return -1;
        } else if (known == null) {
            known = last.add(address);
            numbers.put(address, known);
            columns.get(Name.VERBATIM)
                    .put(ByteBuffer.allocate(Integer.BYTES).putInt(address).array(), 1, 3);
        }
        columns.get(Name.AIRCRAFT).putNumber(known);
        return known;
    }

    /** Writes the message's head if it has changed, and returns the bits that it adds to the kind. */
    private int putHead(Reception heard, int aircraft, int number) {
        if (number == LastMessages.ALL_CALL) {
            columns.get(Name.RADAR_CODES).putNumber(AircraftAddress.parityOverlay(heard));
        }
        int head = LastMessages.isInTheClear(number) ? heard.at(0) : (int) bytesOf(heard, 0, 4) & 0x7FF_FFFF;
        int step = head - last.head(aircraft, number);
        if (step == 0) {
            return LastMessages.SAME_HEAD;
        }
        columns.get(Name.HEADS).putSigned(step);
        last.setHead(aircraft, number, head);
        return 0;
    }

    private int putBody(Reception heard, int aircraft, int number) {
        long body = bytesOf(heard, 4, BODY_BYTES);
        int slot = number == LastMessages.SQUITTER ? slotOfSquitter(heard) : slotOfReply(body, aircraft, number);
        long before = last.body(aircraft, number, slot);
        last.setBody(aircraft, number, slot, body);
        if (body == before) {
            return slot << LastMessages.SLOT_SHIFT | LastMessages.SAME_BODY;
        } else if (number == LastMessages.SQUITTER && slot < LastMessages.POSITION_SLOTS) {
            long mask = (1 << COORDINATE_BITS) - 1;
            columns.get(Name.HEADS).putSigned((body >> (2 * COORDINATE_BITS)) - (before >> (2 * COORDINATE_BITS)));
            columns.get(Name.POSITIONS)
                    .putSigned((body >> COORDINATE_BITS & mask) - (before >> COORDINATE_BITS & mask));
            columns.get(Name.POSITIONS).putSigned((body & mask) - (before & mask));
        } else {
            int changed = changedBytes(body, before);
            columns.get(Name.MASKS).put(changed);
            for (int i = 0; i < BODY_BYTES; i++) {
                if ((changed >> i & 1) != 0) {
                    columns.get(Name.CHANGES).put((int) ((body >> (8 * i)) - (before >> (8 * i))));
                }
            }
        }
        return slot << LastMessages.SLOT_SHIFT;
    }

    private static int slotOfSquitter(Reception heard) {
        return switch (heard.at(4) >> 3) {
            case 1, 2, 3, 4 -> 3;
            case 19 -> 2;
            case 28 -> 4;
            case 29 -> 5;
            case 31 -> 6;
            case 0, 23, 24, 25, 26, 27, 30 -> 7;
            default -> heard.at(6) >> 2 & 1;
        };
    }

    private int slotOfReply(long body, int aircraft, int number) {
        int best = -1;
        int fewest = MAX_CHANGES_IN_REGISTER + 1;
        for (int slot = 0; slot < SLOTS; slot++) {
            long before = last.body(aircraft, number, slot);
            int changes = Integer.bitCount(changedBytes(body, before));
            if (changes < fewest && (before != 0 || body == 0)) {
                best = slot;
                fewest = changes;
            }
        }
        return best >= 0 ? best : nextSlots[aircraft]++ & (SLOTS - 1);
    }

    private static int changedBytes(long body, long before) {
        int mask = 0;
        for (int i = 0; i < BODY_BYTES; i++) {
            mask |= ((body ^ before) >> (8 * i) & 0xFF) == 0 ? 0 : 1 << i;
        }
        return mask;
    }

    private static long bytesOf(Reception heard, int from, int count) {
        long value = 0;
        for (int i = from; i < from + count; i++) {
            value = value << 8 | heard.at(i);
        }
        return value;
    }
}
