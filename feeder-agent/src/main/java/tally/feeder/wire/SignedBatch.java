package tally.feeder.wire;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Reception;

/**
 * A batch whose layout has been checked. Nothing that it says is to be believed until it is a {@link VerifiedBatch}.
 */
public sealed class SignedBatch permits VerifiedBatch {
    private static final int OBSERVATIONS_AT = Wire.BATCH_OVERHEAD - Wire.SIGNATURE_BYTES;

    private final byte[] signed;
    private final PublicKey key;
    private final long boot;
    private final long sequence;
    private final long epoch;
    private final long wallMillis;
    private final long dropped;
    private final byte[] predecessor;
    private final long count;
    private long uatCount;
    private byte @Nullable [] hash;

    /** The batch keeps {@code signed}, so the caller must not change it afterwards. */
    public SignedBatch(byte[] signed) throws ProtocolException {
        this.signed = signed;
        if (signed.length < Wire.BATCH_OVERHEAD) {
            throw new ProtocolException("a batch that is cut short");
        }
        ByteBuffer head = ByteBuffer.wrap(signed).position(1 + Wire.KEY_BYTES);
        boot = head.getLong();
        sequence = head.getLong();
        epoch = Wire.u32(head);
        wallMillis = head.getLong();
        dropped = Wire.u32(head);
        predecessor = Wire.take(head, Wire.HASH_BYTES);
        count = Wire.u32(head);
        int at = OBSERVATIONS_AT;
        long found = 0;
        for (; at < observationsEnd(); found++) {
            uatCount += signed[at] == Reception.UAT_DOWNLINK || signed[at] == Reception.UAT_UPLINK ? 1 : 0;
            at += Wire.OBSERVATION_HEAD_BYTES + Observations.dataLength(signed, at);
        }
        if (at != observationsEnd() || found != count) {
            throw new ProtocolException("a batch whose observation count disagrees with its length");
        }
        if (signed[0] != Wire.SIGNED_FORMAT) {
            throw new ProtocolException("a batch that is cut short or not in format 1");
        }
        key = PublicKey.read(head.position(1));
    }

    SignedBatch(SignedBatch other) throws ProtocolException {
        this(other.signed);
        hash = other.hash;
    }

    public PublicKey key() {
        return key;
    }

    public long boot() {
        return boot;
    }

    public long sequence() {
        return sequence;
    }

    public long epoch() {
        return epoch;
    }

    public long wallMillis() {
        return wallMillis;
    }

    public long dropped() {
        return dropped;
    }

    public long count() {
        return count;
    }

    /**
     * Writes the head of a batch that is put together from its fields. The observations and the signature follow it.
     */
    public static ByteBuffer putHead(
            ByteBuffer out,
            PublicKey key,
            long boot,
            long sequence,
            long epoch,
            long wallMillis,
            long dropped,
            byte[] predecessor,
            long count) {
        out.put(Wire.SIGNED_FORMAT)
                .put(key.bytes())
                .putLong(boot)
                .putLong(sequence)
                .putInt((int) epoch);
        return out.putLong(wallMillis).putInt((int) dropped).put(predecessor).putInt((int) count);
    }

    /** Returns the number of observations of one band. */
    public long count(boolean uat) {
        return uat ? uatCount : count - uatCount;
    }

    /** The caller must not write to the hash, the predecessor or the signed bytes. */
    public byte[] hash() {
        if (hash == null) {
            hash = Blake2s.of(signed);
        }
        return hash;
    }

    public byte[] predecessor() {
        return predecessor;
    }

    public byte[] signed() {
        return signed;
    }

    /** Returns whether the batch names this hash as its predecessor's. */
    public boolean follows(byte[] previousHash) {
        return Arrays.equals(predecessor, previousHash);
    }

    /** Returns whether the batch names no predecessor, as sequence 0 must. */
    public boolean startsChain() {
        return follows(new byte[Wire.HASH_BYTES]);
    }

    /** Visits every observation, also those in formats from later versions. */
    public void forEach(Consumer<Reception> visitor) {
        Reception heard = new Reception();
        for (int at = OBSERVATIONS_AT; at < observationsEnd(); ) {
            at = Observations.read(signed, at, heard);
            visitor.accept(heard);
        }
    }

    private int observationsEnd() {
        return signed.length - Wire.SIGNATURE_BYTES;
    }
}
