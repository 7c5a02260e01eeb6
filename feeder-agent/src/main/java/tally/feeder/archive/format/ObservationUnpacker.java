package tally.feeder.archive.format;

import static tally.feeder.archive.format.LastMessages.BODY_BYTES;
import static tally.feeder.archive.format.LastMessages.COORDINATE_BITS;

import java.net.ProtocolException;
import tally.feeder.archive.format.Columns.Name;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;

/** Gathers one block's observations from its columns again. */
final class ObservationUnpacker {
    private final Columns columns;
    private final LastMessages last = new LastMessages();
    private final long[] counters = new long[2];
    private final Reception heard = new Reception();
    private final byte[] message = new byte[14];

    ObservationUnpacker(Columns columns) {
        this.columns = columns;
    }

    /** Returns the next observation, which is valid until the next call. */
    Reception next() throws ProtocolException {
        int kind = columns.get(Name.KINDS).get();
        if (kind == LastMessages.OTHER) {
            byte format = (byte) columns.get(Name.OTHER_SHAPES).get();
            long length = columns.get(Name.OTHER_SHAPES).getNumber();
            Column data = columns.get(Name.OTHER_DATA);
            heard.set(format, 0, columns.get(Name.OTHER_SIGNALS).get(), data.array(), data.take(length), (int) length);
        } else {
            takeModeS(kind, takeAircraft());
        }
        int band = heard.isUat() ? 1 : 0;
        counters[band] += columns.get(Name.COUNTER_LOW).get()
                | columns.get(Name.COUNTER_MIDDLE).get() << 8
                | columns.get(Name.COUNTER_HIGH).getSigned() << 16;
        heard.setCounter(counters[band]);
        return heard;
    }

    private int takeAircraft() throws ProtocolException {
        long aircraft = columns.get(Name.AIRCRAFT).getNumber();
        if (aircraft < 0 || aircraft > last.count() || aircraft >= LastMessages.MAX_AIRCRAFT) {
            throw new ProtocolException("a packed block that names an aircraft which it does not hold");
        } else if (aircraft == last.count()) {
            Column verbatim = columns.get(Name.VERBATIM);
            last.add(verbatim.get() << 16 | verbatim.get() << 8 | verbatim.get());
        }
        return (int) aircraft;
    }

    private void takeModeS(int kind, int aircraft) throws ProtocolException {
        int number = kind >> LastMessages.FORMAT_SHIFT;
        int length = number >= LastMessages.FIRST_LONG ? 14 : 7;
        if (length == 14) {
            set(4, BODY_BYTES, takeBody(kind, aircraft, number));
        }
        if ((kind & LastMessages.SAME_HEAD) == 0) {
            last.setHead(
                    aircraft,
                    number,
                    last.head(aircraft, number) + (int) columns.get(Name.HEADS).getSigned());
        }
        long head = last.head(aircraft, number);
        long overlay = last.address(aircraft);
        if (LastMessages.isInTheClear(number)) {
            set(0, 4, head << 24 | overlay);
            overlay = number == LastMessages.ALL_CALL
                    ? columns.get(Name.RADAR_CODES).getNumber()
                    : 0;
        } else {
            set(0, 4, (long) LastMessages.downlinkFormat(number) << 27 | head);
        }
        last.setSignal(
                aircraft, (last.signal(aircraft) + columns.get(Name.SIGNALS).get()) & 0xFF);
        heard.set(
                length == 14 ? Reception.MODE_S_LONG : Reception.MODE_S_SHORT,
                0,
                last.signal(aircraft),
                message,
                0,
                length);
        // The first call puts the overlay where the parity belongs. The overlay that is then computed is the real
        // parity, mixed with that overlay.
        set(length - 3, 3, overlay);
        set(length - 3, 3, AircraftAddress.parityOverlay(heard));
    }

    private long takeBody(int kind, int aircraft, int number) throws ProtocolException {
        int slot = kind >> LastMessages.SLOT_SHIFT & (LastMessages.SLOTS - 1);
        long body = last.body(aircraft, number, slot);
        if ((kind & LastMessages.SAME_BODY) != 0) {
            return body;
        } else if (number == LastMessages.SQUITTER && slot < LastMessages.POSITION_SLOTS) {
            body += columns.get(Name.HEADS).getSigned() << (2 * COORDINATE_BITS);
            body += columns.get(Name.POSITIONS).getSigned() << COORDINATE_BITS;
            body += columns.get(Name.POSITIONS).getSigned();
        } else {
            int changed = columns.get(Name.MASKS).get();
            for (int i = 0; i < BODY_BYTES; i++) {
                if ((changed >> i & 1) != 0) {
                    long next = ((body >> (8 * i)) + columns.get(Name.CHANGES).get()) & 0xFF;
                    body = (body & ~(0xFFL << (8 * i))) | next << (8 * i);
                }
            }
        }
        last.setBody(aircraft, number, slot, body);
        return body;
    }

    private void set(int from, int count, long value) {
        for (int i = 0; i < count; i++) {
            message[from + i] = (byte) (value >> (8 * (count - 1 - i)));
        }
    }
}
