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

    private long sequence;
    private int end = OBSERVATIONS_AT;
    private int count;

    public BatchWriter(Identity identity, long boot) {
        this.identity = identity;
        this.boot = boot;
    }

    public boolean fits(Reception heard) {
        return end + Observations.sizeOf(heard) <= SIGNATURE_LATEST_AT;
    }

    public int count() {
        return count;
    }

    public void add(Reception heard) {
        end = Observations.write(heard, bytes, end);
        count++;
    }

    /** Adds all these observations, which must fit into the batch. */
    public void addAll(Observations observations) {
        observations.copyTo(bytes, end);
        end += observations.size();
        count += observations.count();
    }

    /** Signs what was added and starts the next batch. The result is valid until the next call of any method. */
    public ByteBuffer seal(int epoch, long wallMillis, int dropped) {
        SignedBatch.putHead(
                buffer.clear().position(START),
                identity.publicKey(),
                boot,
                sequence++,
                epoch,
                wallMillis,
                dropped,
                predecessor,
                count);
        identity.sign(bytes, end, signature);
        buffer.position(end).put(signature).flip().position(START);
        Blake2s.hash(buffer, predecessor);
        end = OBSERVATIONS_AT;
        count = 0;
        return buffer;
    }
}
