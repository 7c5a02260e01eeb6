package tally.feeder.wire;

import java.nio.ByteBuffer;

/** The layout of a batch or receiver info as a record, for the archive, which keeps them as they were on the wire. */
public final class SignedRecord {
    public static final int HEAD_BYTES = Wire.RECORD_HEAD_BYTES;
    /** Up to the end of the signer's key. */
    public static final int OPENING_BYTES = HEAD_BYTES + 1 + Wire.KEY_BYTES;

    private SignedRecord() {}

    public static ByteBuffer head(boolean batch, int length) {
        return Records.putHead(ByteBuffer.allocate(HEAD_BYTES), batch ? Records.BATCH : Records.INFO, length)
                .flip();
    }

    public static boolean isBatch(byte[] bytes, int at) {
        return bytes[at] == Records.BATCH;
    }

    public static boolean hasSignedKind(byte[] bytes, int at) {
        return isBatch(bytes, at) || bytes[at] == Records.INFO;
    }

    public static int bodyLength(byte[] bytes, int at) {
        return (bytes[at + 1] & 0xFF) << 8 | (bytes[at + 2] & 0xFF);
    }

    public static boolean mayStartAt(byte[] bytes, int at) {
        return hasSignedKind(bytes, at) && bytes[at + HEAD_BYTES] == Wire.SIGNED_FORMAT;
    }
}
