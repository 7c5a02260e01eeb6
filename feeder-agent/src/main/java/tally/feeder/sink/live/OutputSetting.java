package tally.feeder.sink.live;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;

/**
 * A port that serves one band to decoders.
 *
 * @param feeder the one feeder that it serves, or null for all
 */
public record OutputSetting(
        boolean uat, Endpoint endpoint, @Nullable PublicKey feeder) {}
