package tally.feeder.wire;

import java.net.ProtocolException;

/** A batch whose signature has been checked. */
public final class VerifiedBatch extends SignedBatch {
    /** The batch keeps {@code signed}, so the caller must not change it afterwards. */
    public VerifiedBatch(byte[] signed) throws ProtocolException {
        this(new SignedBatch(signed));
    }

    public VerifiedBatch(SignedBatch batch) throws ProtocolException {
        super(batch);
        PublicKey.signerOf(signed(), Wire.BATCH_DOMAIN, "a batch");
        if (sequence() < 0 || (sequence() == 0 && !startsChain())) {
            throw new ProtocolException("a batch with an impossible sequence or predecessor");
        }
    }
}
