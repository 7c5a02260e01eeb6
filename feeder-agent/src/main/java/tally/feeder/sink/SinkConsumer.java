package tally.feeder.sink;

import tally.feeder.wire.ReceiverInfo;

/** Is handed what the sink has verified. */
public interface SinkConsumer {
    /** Each batch comes once. */
    void batch(Arrival arrival);

    default void info(ReceiverInfo info, byte[] signed) {}

    /** While it is, feeders that are catching up are not read. */
    default boolean isBusy() {
        return false;
    }
}
