package tally.feeder.sink;

import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.wire.MultilaterationUse;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/** A feeder that is listed or connected, as the sink sees it. The names are those of the status JSON. */
public record KnownFeederStatus(
        PublicKey key,
        @Nullable String name,
        boolean listed,
        State state,
        @Nullable String address,
        long receptions,
        long receptionsPerS,
        long dropped,
        long missingBatches,
        @Nullable Place place,
        @Nullable String clock,
        @Nullable String software,
        boolean oldKey,
        boolean cloned,
        @Nullable Long lagS,
        @Nullable Long clockErrorS,
        @Nullable Long lastSeenMs,
        @Nullable Problem problem,
        @Nullable MultilaterationUse multilateration) {
    /** The names are part of the JSON. */
    public enum State {
        FEEDING,
        /** The last batch came over five seconds late. */
        LATE,
        /** The feeder is connected, but has sent no batch for a minute. */
        QUIET,
        AWAY
    }

    public boolean isConnected() {
        return state != State.AWAY;
    }

    public boolean isSilent() {
        return problem != null && problem.kind() == ProblemKind.NO_RECEPTIONS;
    }

    /** Returns whether this feeder makes the sink degraded. */
    public boolean isFailing() {
        return listed && (state == State.AWAY || state == State.LATE || isSilent());
    }
}
