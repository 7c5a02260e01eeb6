package tally.feeder.wire;

/** Is handed signed data that has been verified. */
public interface VerifiedConsumer {
    /** Each batch comes once. */
    void batch(VerifiedBatch batch);

    default void info(PublicKey key, byte[] signed) {}
}
