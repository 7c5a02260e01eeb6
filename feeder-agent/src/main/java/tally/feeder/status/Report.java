package tally.feeder.status;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.relay.RelayReport;
import tally.feeder.settings.FeederSettings;
import tally.feeder.source.SourceReport;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.PublicKey;

/**
 * The whole feeder at one moment.
 *
 * @param dropped by the ceiling
 * @param demandBytes what would have been sent without outages
 * @param lineDropped for a narrow line
 * @param problem null unless either has refused something in the last minute
 */
public record Report(
        String software,
        PublicKey key,
        FeederSettings settings,
        long uptimeMillis,
        ClockClass clock,
        long batches,
        long dropped,
        long lineDropped,
        @Nullable Problem problem,
        @Nullable BudgetUse budget,
        long sentBytes,
        long demandBytes,
        List<SourceReport> sources,
        List<RelayReport> relays) {

    /** What a budget has paid for, what it would have without outages, and the receptions that it has dropped. */
    public record BudgetUse(long bytesPerMonth, long chargedBytes, long demandBytes, long dropped) {}

    /** True only if every source works, every named relay is being fed, and only a budget drops anything. */
    public boolean isFeeding() {
        boolean feeding = problem == null;
        for (SourceReport source : sources) {
            feeding &= source.state().isHealthy();
        }
        for (RelayReport relay : relays) {
            feeding &= !relay.named() || relay.state() == RelayReport.State.FEEDING;
        }
        return feeding;
    }

    /** At the average rate since the start. */
    public long projected(long bytesSoFar, int days) {
        return Math.round((double) days * DAY * bytesSoFar / Math.max(SECOND, uptimeMillis));
    }

    /** Of all receptions so far, the share that was not thinned out. */
    public double keptShare() {
        long heard = 0;
        for (SourceReport source : sources) {
            heard += source.receptions();
        }
        long lost = dropped + lineDropped + (budget == null ? 0 : budget.dropped());
        return heard == 0 ? 1 : (double) Math.round(1000.0 * (double) (heard - lost) / (double) heard) / 1000;
    }

    /** One line, for systemd's status and the journal. */
    public String headline() {
        StringBuilder line = new StringBuilder(200).append(isFeeding() ? "feeding: " : "degraded: ");
        for (SourceReport source : sources) {
            line.append(source.name()).append(' ');
            if (source.state() == SourceReport.State.RECEIVING) {
                line.append(Format.count(source.perSecond())).append("/s, ");
            } else {
                line.append(Format.key(source.state())).append(", ");
            }
        }
        int fed = 0;
        for (RelayReport relay : relays) {
            fed += relay.state() == RelayReport.State.FEEDING ? 1 : 0;
        }
        line.append(fed).append(" of ").append(relays.size()).append(" relays fed");
        if (problem != null) {
            line.append(
                    problem.kind() == ProblemKind.NARROW_LINE ? ", thinned for a narrow line" : ", over the ceiling");
        }
        return line.toString();
    }
}
