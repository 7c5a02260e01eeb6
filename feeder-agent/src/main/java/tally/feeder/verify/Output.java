package tally.feeder.verify;

import java.io.IOException;

/** Where the verified batches go. */
public interface Output {
    /** Only the report is wanted. */
    Output NONE = batch -> {};

    void accept(ArchivedBatch batch) throws IOException;

    /** Whether it needs all feeders' batches by the times at which they begin, and not one feeder after another. */
    default boolean needsOrderOfTime() {
        return false;
    }

    default void finish() throws IOException {}
}
