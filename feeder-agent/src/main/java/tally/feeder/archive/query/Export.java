package tally.feeder.archive.query;

import java.io.IOException;

/** Where the verified batches go. */
public interface Export {
    /** This export writes nothing, for when only the report is wanted. */
    Export NONE = batch -> {};

    /** Takes a batch. Those next to the selection come too. */
    void accept(ArchivedBatch batch) throws IOException;

    /** Is told that no later batch has a reception before this time. */
    default void reached(long millis) throws IOException {}

    /**
     * Returns whether it needs all feeders' batches by the times at which they begin, and not one feeder after
     * another.
     */
    default boolean needsOrderOfTime() {
        return false;
    }

    default void finish() throws IOException {}
}
