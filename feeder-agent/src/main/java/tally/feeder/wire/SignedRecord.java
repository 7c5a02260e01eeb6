package tally.feeder.wire;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of record that an archive holds, and their layout, which is that of the wire. */
public enum SignedRecord {
    BATCH(Records.BATCH),
    INFO(Records.INFO),
    RECEIPT(0x40);

    public static final int HEAD_BYTES = Wire.RECORD_HEAD_BYTES;

    /** This many bytes reach to the end of the signer's key. */
    public static final int OPENING_BYTES = HEAD_BYTES + 1 + Wire.KEY_BYTES;

    private static final List<SignedRecord> ALL = List.of(values());

    private final int number;

    SignedRecord(int number) {
        this.number = number;
    }

    public ByteBuffer head(int length) {
        return Records.putHead(ByteBuffer.allocate(HEAD_BYTES), number, length).flip();
    }

    /** Returns the kind of the record that starts at this byte, or null if it is none of these. */
    public static @Nullable SignedRecord at(byte[] bytes, int at) {
        for (SignedRecord kind : ALL) {
            if (bytes[at] == kind.number) {
                return kind;
            }
        }
        return null;
    }

    public static int bodyLength(byte[] bytes, int at) {
        return (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF);
    }

    public static boolean mayStartAt(byte[] bytes, int at) {
        return at(bytes, at) != null && bytes[at + HEAD_BYTES] == Wire.SIGNED_FORMAT;
    }
}
