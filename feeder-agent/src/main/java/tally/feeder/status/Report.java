package tally.feeder.status;

import static tally.feeder.limit.Millis.DAY;
import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import tally.feeder.problem.Format;
import tally.feeder.relay.RelayReport;
import tally.feeder.source.SourceReport;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.PublicKey;

/**
 * The whole feeder at one moment.
 *
 * @param dropping whether the ceiling has refused anything in the last minute
 */
public record Report(
        String software,
        PublicKey key,
        long uptimeMillis,
        ClockClass clock,
        long batches,
        long dropped,
        boolean dropping,
        long sentBytes,
        List<SourceReport> sources,
        List<RelayReport> relays) {

    /** True only if every source works, every named relay is being fed, and nothing is being dropped. */
    public boolean isFeeding() {
        boolean feeding = !dropping;
        for (SourceReport source : sources) {
            feeding &= source.state().isHealthy();
        }
        for (RelayReport relay : relays) {
            feeding &= !relay.named() || relay.state() == RelayReport.State.FEEDING;
        }
        return feeding;
    }

    /** At the average rate since the start. */
    public long bytesPerMonth() {
        return Math.round(30.0 * DAY * sentBytes / Math.max(SECOND, uptimeMillis));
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
        return line.append(dropping ? ", over the ceiling" : "").toString();
    }
}
