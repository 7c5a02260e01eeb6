package tally.feeder.wire;

import java.nio.ByteBuffer;

/** The numbers that the protocol fixes. */
public final class Wire {
    /** The only version that this program speaks. */
    public static final int VERSION = 1;

    public static final int KEY_BYTES = 32;

    /** The most plaintext in one message. It is also the depth of a feeder's pace. */
    public static final int MAX_PLAINTEXT_BYTES = 65_519;

    public static final int MAX_BATCH_BYTES = 65_516;

    /** A batch takes this many bytes beside its observations. */
    public static final int BATCH_OVERHEAD = 165;

    /** What a record's head and its message's length and tag add to a body. */
    public static final int MESSAGE_OVERHEAD = 21;

    /** The least that a relay's meter lets arrive at once, whatever burst it offers. */
    public static final int MIN_RELAY_BURST = 196_608;
    /** A relay that offers this burst archives, and is sent this much backlog whatever its age. */
    public static final int ARCHIVING_BURST = 32 << 20;

    public static final int HASH_BYTES = 32;
    public static final int SIGNATURE_BYTES = 64;
    static final int TAG_BYTES = 16;
    static final int RECORD_HEAD_BYTES = 3;
    static final int OBSERVATION_HEAD_BYTES = 10;
    static final byte SIGNED_FORMAT = 1;
    static final String BATCH_DOMAIN = "tally batch\0";
    static final String INFO_DOMAIN = "tally receiver\0";

    private Wire() {}

    static byte[] take(ByteBuffer from, int count) {
        byte[] bytes = new byte[count];
        from.get(bytes);
        return bytes;
    }

    static int u8(ByteBuffer from) {
        return Byte.toUnsignedInt(from.get());
    }

    static int u16(ByteBuffer from) {
        return Short.toUnsignedInt(from.getShort());
    }

    static long u32(ByteBuffer from) {
        return Integer.toUnsignedLong(from.getInt());
    }
}
