package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import tally.feeder.beast.Reception;

/** Gathers receptions and seals them into one boot's chain of signed batches, without allocating. */
public final class BatchWriter {
    /** The domain stands before the batch in the buffer, because signing takes no offset. */
    private static final int START = Wire.BATCH_DOMAIN.length();

    private static final int OBSERVATIONS_AT = START + Wire.BATCH_OVERHEAD - Wire.SIGNATURE_BYTES;
    private static final int SIGNATURE_LATEST_AT = START + Wire.MAX_BATCH_BYTES - Wire.SIGNATURE_BYTES;

    private final Identity identity;
    private final long boot;
    private final byte[] bytes = Arrays.copyOf(Wire.BATCH_DOMAIN.getBytes(US_ASCII), START + Wire.MAX_BATCH_BYTES);
    private final ByteBuffer buffer = ByteBuffer.wrap(bytes);
    private final byte[] signature = new byte[Wire.SIGNATURE_BYTES];
    private final byte[] predecessor = new byte[Wire.HASH_BYTES];
    private final Blake2s blake2s = new Blake2s();
    private long sequence;
    private int end = OBSERVATIONS_AT;
    private int count;

    public BatchWriter(Identity identity, long boot) {
        this.identity = identity;
        this.boot = boot;
    }

    /** The bytes that a reception takes in a batch. */
    public static int sizeOf(Reception heard) {
        return Wire.OBSERVATION_HEAD_BYTES + heard.length();
    }

    public boolean fits(Reception heard) {
        return end + sizeOf(heard) <= SIGNATURE_LATEST_AT;
    }

    public int count() {
        return count;
    }

    public void add(Reception heard) {
        int at = end;
        long counter = heard.counter();
        bytes[at] = heard.format();
        for (int i = 1; i <= 6; i++) {
            bytes[at + i] = (byte) (counter >> (48 - 8 * i));
        }
        bytes[at + 7] = (byte) heard.signal();
        bytes[at + 8] = (byte) (heard.length() >> 8);
        bytes[at + 9] = (byte) heard.length();
        System.arraycopy(heard.bytes(), heard.offset(), bytes, at + Wire.OBSERVATION_HEAD_BYTES, heard.length());
        end = at + sizeOf(heard);
        count++;
    }

    /** StreamHealth what was added and starts the next batch. The result is valid until the next call of any method. */
    public ByteBuffer seal(int epoch, long wallMillis, int dropped) {
        buffer.clear().position(START);
        buffer.put(Wire.SIGNED_FORMAT)
                .put(identity.publicKey().bytes())
                .putLong(boot)
                .putLong(sequence++);
        buffer.putInt(epoch)
                .putLong(wallMillis)
                .putInt(dropped)
                .put(predecessor)
                .putInt(count);
        identity.sign(bytes, end, signature);
        buffer.position(end).put(signature).flip().position(START);
        blake2s.hash(bytes, START, buffer.remaining(), predecessor);
        end = OBSERVATIONS_AT;
        count = 0;
        return buffer;
    }
}
