package tally.feeder.wire;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * A sink's statement of when a batch reached it. Through the chain it also covers the batches before that one. It is
 * kept in the archive, and never sent on the wire.
 *
 * @param arrivedMillis Unix milliseconds by the sink's clock
 */
@SuppressWarnings("ArrayRecordComponent") // Receipts are never compared as a whole.
public record Receipt(PublicKey sink, PublicKey feeder, long boot, long sequence, byte[] hash, long arrivedMillis) {
    private static final String DOMAIN = "tally receipt\0";
    private static final int BYTES = 1 + 2 * Wire.KEY_BYTES + 3 * Long.BYTES + Wire.HASH_BYTES + Wire.SIGNATURE_BYTES;

    public static Receipt verify(byte[] signed) throws ProtocolException {
        if (signed.length != BYTES) {
            throw new ProtocolException("a receipt with a wrong length");
        }
        PublicKey sink = PublicKey.signerOf(signed, DOMAIN, "a receipt");
        ByteBuffer in = ByteBuffer.wrap(signed).position(1 + Wire.KEY_BYTES);
        return new Receipt(
                sink, PublicKey.read(in), in.getLong(), in.getLong(), Wire.take(in, Wire.HASH_BYTES), in.getLong());
    }

    /** Returns the receipt for a batch that reached this sink at this time. */
    public static Receipt of(PublicKey sink, SignedBatch batch, long arrivedMillis) {
        return new Receipt(sink, batch.key(), batch.boot(), batch.sequence(), batch.hash(), arrivedMillis);
    }

    /** Returns the receipt as the archive holds it. The identity must be that of the receipt's sink. */
    public byte[] sign(Identity identity) {
        ByteBuffer out = ByteBuffer.allocate(BYTES)
                .put(Wire.SIGNED_FORMAT)
                .put(sink.bytes())
                .put(feeder.bytes())
                .putLong(boot)
                .putLong(sequence)
                .put(hash)
                .putLong(arrivedMillis);
        return identity.signed(DOMAIN, out);
    }
}
