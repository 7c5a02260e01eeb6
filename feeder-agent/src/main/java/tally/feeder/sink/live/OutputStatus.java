package tally.feeder.sink.live;

import org.jspecify.annotations.Nullable;

/**
 * One output at one moment. The names are those of the status JSON.
 *
 * @param feeder null for all
 * @param unreadReceptions those that came while it had no reader
 * @param lateReceptions those that came too late for it
 */
public record OutputStatus(
        String address,
        String stream,
        @Nullable String feeder,
        long readers,
        long unreadReceptions,
        long lateReceptions) {}
