package tally.feeder.source;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.LeftOut;
import tally.feeder.problem.Problem;

/**
 * One source at one moment.
 *
 * @param name the setting that names it: source or uat
 * @param quietMillis since the last reception, or null if there was none
 */
public record SourceReport(
        String name,
        String address,
        State state,
        @Nullable Problem problem,
        boolean untimed,
        @Nullable String format,
        long receptions,
        long perSecond,
        @Nullable Long quietMillis,
        Map<LeftOut, Long> leftOut) {

    /** The names are part of the status report. */
    public enum State {
        RECEIVING,
        /** Working, under an empty sky. */
        QUIET,
        CONNECTING,
        FAILING;

        public boolean isHealthy() {
            return this == RECEIVING || this == QUIET;
        }
    }
}
