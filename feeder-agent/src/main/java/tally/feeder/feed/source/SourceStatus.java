package tally.feeder.feed.source;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.LeftOut;
import tally.feeder.runtime.log.Problem;

/**
 * One source at one moment. The names are those of the status JSON.
 *
 * @param name the setting that names it: source or uat
 * @param quietS since the last reception, or null if there was none
 */
public record SourceStatus(
        String name,
        String address,
        State state,
        @Nullable Problem problem,
        @Nullable String stream,
        long receptions,
        long receptionsPerS,
        @Nullable Long quietS,
        Map<LeftOut, Long> leftOut) {

    /** The names are part of the status report. */
    public enum State {
        RECEIVING,
        /** The source works, but the sky is empty. */
        QUIET,
        CONNECTING,
        FAILING;

        public boolean isHealthy() {
            return this == RECEIVING || this == QUIET;
        }
    }
}
