package tally.feeder.beast;

import java.nio.ByteBuffer;

/** Writes BEAST frames. */
public final class BeastEncoder {
    /** The longest frame, with every byte doubled. */
    public static final int MAX_FRAME_BYTES = 44;

    private BeastEncoder() {}

    public static void reception(Reception heard, ByteBuffer out) {
        out.put(BeastDecoder.ESCAPE).put(heard.format());
        number(heard.counter() << 8 | heard.signal(), 7, out);
        for (int i = 0; i < heard.length(); i++) {
            escaped(heard.bytes()[heard.offset() + i], out);
        }
    }

    /** Writes readsb's mark that the frames after it come from this receiver. */
    public static void receiverId(long id, ByteBuffer out) {
        number(id, 8, out.put(BeastDecoder.ESCAPE).put(BeastDecoder.RECEIVER_ID));
    }

    /**
     * Writes the mark with which readsb's dumps say that the frames after it were heard at this Unix time. It is not
     * escaped.
     */
    public static void time(long millis, ByteBuffer out) {
        out.put(BeastDecoder.ESCAPE).put((byte) 0xe8).putLong(Long.reverseBytes(millis));
    }

    /** Writes a Radarcape's status frame without a time. It says that the counter is GPS time with a fix. */
    public static void gpsStatus(ByteBuffer out) {
        byte[] body = new byte[21];
        body[7] = 0x15;
        body[9] = (byte) 0x9F;
        out.put(BeastDecoder.ESCAPE).put((byte) '4').put(body);
    }

    public static void heartbeat(ByteBuffer out) {
        out.put(BeastDecoder.ESCAPE).put(Reception.MODE_AC).put(new byte[9]);
    }

    private static void number(long value, int length, ByteBuffer out) {
        for (int shift = 8 * (length - 1); shift >= 0; shift -= 8) {
            escaped((byte) (value >> shift), out);
        }
    }

    private static void escaped(byte value, ByteBuffer out) {
        out.put(value);
        if (value == BeastDecoder.ESCAPE) {
            out.put(value);
        }
    }
}
