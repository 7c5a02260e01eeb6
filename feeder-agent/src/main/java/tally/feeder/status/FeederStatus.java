package tally.feeder.status;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.relay.RelayStatus;
import tally.feeder.source.SourceStatus;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/**
 * The whole feeder at one moment.
 *
 * @param problem null unless the ceiling or a narrow line has dropped something in the last minute
 */
public record FeederStatus(
        State state,
        String summary,
        String software,
        PublicKey key,
        long uptimeS,
        String clock,
        @Nullable Place place,
        long ceiling,
        @Nullable Long quietLimitS,
        @Nullable Problem problem,
        long sealedBatches,
        long ceilingDropped,
        long lineDropped,
        long sentBytes,
        long projectedBytesPerMonth,
        @Nullable BudgetUse budget,
        List<SourceStatus> sources,
        List<RelayStatus> relays)
        implements ServiceStatus {
    /** What a budget has paid for, and the receptions that it has dropped. */
    public record BudgetUse(
            long bytesPerMonth, long chargedBytes, long projectedBytes, long dropped, double keptShare) {}

    /** Feeding only if every source works, every named relay is being fed, and only a budget drops anything. */
    public static State stateOf(@Nullable Problem problem, List<SourceStatus> sources, List<RelayStatus> relays) {
        boolean feeding = problem == null;
        for (SourceStatus source : sources) {
            feeding &= source.state().isHealthy();
        }
        for (RelayStatus relay : relays) {
            feeding &= !relay.named() || relay.state() == RelayStatus.State.FEEDING;
        }
        return feeding ? State.FEEDING : State.DEGRADED;
    }

    public static String summaryOf(@Nullable Problem problem, List<SourceStatus> sources, List<RelayStatus> relays) {
        StringBuilder line = new StringBuilder(200)
                .append(Format.key(stateOf(problem, sources, relays)))
                .append(": ");
        for (SourceStatus source : sources) {
            line.append(source.name()).append(' ');
            if (source.state() == SourceStatus.State.RECEIVING) {
                line.append(Format.count(source.receptionsPerS())).append("/s, ");
            } else {
                line.append(Format.key(source.state())).append(", ");
            }
        }
        int fed = 0;
        for (RelayStatus relay : relays) {
            fed += relay.state() == RelayStatus.State.FEEDING ? 1 : 0;
        }
        line.append(fed).append(" of ").append(relays.size()).append(" relays fed");
        if (problem != null) {
            line.append(
                    problem.kind() == ProblemKind.NARROW_LINE ? ", thinned for a narrow line" : ", over the ceiling");
        }
        return line.toString();
    }
}
