package tally.feeder.sink;

import tally.feeder.sink.live.Arrival;
import tally.feeder.wire.ReceiverInfo;

/** Takes what the sink has verified. */
public interface SinkConsumer {
    /** Is called once for each batch. */
    void batch(Arrival arrival);

    default void info(ReceiverInfo info, byte[] signed) {}

    /** While this returns true, feeders that are catching up are not read. */
    default boolean isBusy() {
        return false;
    }
}
