package tally.feeder.feed.status;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.ServiceStatus;
import tally.feeder.wire.Geoid;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/**
 * The whole feeder at one moment.
 *
 * @param problem null unless the ceiling or a narrow uplink has dropped something in the last minute, or the place is
 *     withheld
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

    public long receptions() {
        long total = 0;
        for (SourceStatus source : sources) {
            total += source.receptions();
        }
        return total;
    }

    /** Returns the receptions that the ceiling, the uplink and the budget have dropped. */
    public long dropped() {
        return ceilingDropped + lineDropped + (budget == null ? 0 : budget.dropped());
    }

    /** Returns a source's problem, or else a named relay's, or else the feeder's own. */
    public @Nullable Problem firstProblem() {
        Problem first = null;
        for (SourceStatus source : sources) {
            first = first != null ? first : source.problem();
        }
        for (RelayStatus relay : relays) {
            first = first != null || !relay.named() ? first : relay.problem();
        }
        return first != null ? first : problem;
    }

    /**
     * The state is feeding only if every source works, every named relay is being fed, and nothing but a budget drops
     * receptions.
     */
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
                    switch (problem.kind()) {
                        case NARROW_LINE -> ", thinned for a narrow line";
                        case PLACE_CONTRADICTED -> ", the place is wrong";
                        default -> ", over the ceiling";
                    });
        }
        return line.toString();
    }

    @Override
    public String text(Geoid geoid) {
        return FeederText.of(this, geoid);
    }

    @Override
    public void addTo(Metrics metrics) {
        FeederMetrics.write(this, metrics);
    }
}
